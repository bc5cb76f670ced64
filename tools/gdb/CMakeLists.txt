# gdb's printers, which are installed with the library.

install(FILES heddle_printers.py DESTINATION "${CMAKE_INSTALL_DATADIR}/heddle")
