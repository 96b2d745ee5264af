if(WIN32)
  set(side windows/pipes.cc windows/process.cc windows/signals.cc windows/stat.cc windows/streams.cc
    windows/system.cc)
else()
  set(side posix/process.cc posix/signals.cc posix/spawn.cc posix/system.cc)
endif()
gnomon_library(os SOURCES child_process.cc glob.cc interruption.cc quoting.cc system.cc ${side}
  PUBLIC gnomon::base
  PRIVATE fmt::fmt)
if(WIN32)
  target_link_options(gnomon_os INTERFACE LINKER:--wrap=__imp__wstat64,--undefined=__wrap___imp__wstat64)
endif()
gnomon_test(os SOURCES glob_test.cc quoting_test.cc LIBRARIES gnomon::os)
