#!/bin/sh
# Helm 4 discards what a post-renderer says, even when it fails. So precast's messages go to Helm's
# own standard error, or else to the terminal. Not to a file: Helm would write over them.
for messages in "/proc/$PPID/fd/2" /dev/tty; do
  if [ ! -f "$messages" ] && (: >>"$messages") 2>/dev/null; then
    exec precast helm "$@" 2>>"$messages"
  fi
done
exec precast helm "$@"
