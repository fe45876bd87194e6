#!/bin/sh
app=$(cd "$(dirname "$(readlink -f "$0")")/../.." && pwd)
ELECTRON_RUN_AS_NODE=1 exec "$app/MacOS/Backscroll" "$app/Resources/app.asar/out/main/cli.js" "$@"
