heddle_register_backend(NAME serial SPACE Serial PRIORITY 10 HOST ON_BY_DEFAULT FALLBACK ENGINES host)
