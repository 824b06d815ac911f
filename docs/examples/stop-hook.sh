#!/bin/sh
# A Stop hook that keeps an agent at work while a move is its own.
#
# Usage: stop-hook.sh NAME [TARGET...], with the hook's event on standard input.
# Exit status 2 blocks the stop, and the agent is shown standard error.

# The event says so when this hook has blocked already. Letting go then means that it cannot loop.
if tr -d ' \t\r\n' | grep -q '[{,]"stop_hook_active":true'; then
  exit 0
fi

# With --wait, an empty inbox has exit status 1.
orders=$(pr-sweep inbox "$@" --wait 0s --budget 8000 2>&1)
case $? in
  0) echo "Do not stop yet: it is your move." >&2 ;;
  1) exit 0 ;;
  *) echo "Your inbox could not be read, so it may still be your move. Say so before you stop." >&2 ;;
esac
printf '\n%s\n' "$orders" >&2
exit 2
