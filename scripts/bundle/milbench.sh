#!/bin/sh
program=$(dirname "$(readlink -f "$0")")/../program
node=$program/node/node
[ -x "$node" ] || node=node
exec "$node" "$program/scripts/milbench.mjs" "$@"
