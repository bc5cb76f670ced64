heddle_register_backend(NAME gpu)
