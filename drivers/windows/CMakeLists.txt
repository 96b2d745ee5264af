gnomon_library(windows SOURCES system.cc window.cc PRIVATE fmt::fmt)
target_compile_definitions(gnomon_windows PUBLIC NOMINMAX)
