#!/bin/sh
# The keyboard library in this folder reads the system's layouts and dead keys.
export XKB_CONFIG_ROOT="${XKB_CONFIG_ROOT:-/usr/share/X11/xkb}"
export XLOCALEDIR="${XLOCALEDIR:-/usr/share/X11/locale}"
exec "$(dirname "$(readlink -f "$0")")/runtime/bin/python" -m perceptron_gui "$@"
