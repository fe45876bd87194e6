#!/bin/sh
app=$(dirname "$(readlink -f "$0")")
ELECTRON_RUN_AS_NODE=1 exec "$app/backscroll-app" "$app/resources/app.asar/out/main/cli.js" "$@"
