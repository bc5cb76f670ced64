#!/bin/bash
# Runs a program for 64-bit Arm under qemu-user: run-aarch64.sh PROGRAM [argument]...
# A death test starts its program again by argv[0], which this system could not run. So argv[0] names this script.
if [[ -z ${EMULATED_PROGRAM:-} ]]; then
  EMULATED_PROGRAM=$1
  EMULATOR=$(command -v qemu-aarch64) # A test may empty the PATH.
  export EMULATED_PROGRAM EMULATOR
  shift
fi
exec "$EMULATOR" -cpu neoverse-n1 -L /usr/aarch64-linux-gnu -0 "$0" "$EMULATED_PROGRAM" "$@"
