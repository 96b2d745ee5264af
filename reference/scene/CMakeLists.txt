gnomon_library(scene SOURCES camera.cc scene.cc PUBLIC gnomon::mesh)
