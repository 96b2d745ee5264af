gnomon_library(frame SOURCES api_rules.cc capabilities.cc playback.cc validate.cc PUBLIC gnomon::base)
