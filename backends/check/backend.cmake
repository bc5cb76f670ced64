heddle_register_backend(
  NAME check
  SPACE Check
  PRIORITY 30
  ENGINES gpu host
  SETUP backends/check/Setup.cmake)
