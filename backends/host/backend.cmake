heddle_register_backend(NAME host ALWAYS PACKAGES Threads LIBRARIES Threads::Threads FLAGS -pthread)
