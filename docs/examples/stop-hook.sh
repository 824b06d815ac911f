#!/bin/sh
# A Stop hook that keeps an agent at work while a move is its own.
#
# Usage: stop-hook.sh [NAME [TARGET...]], with the hook's event on standard input.
# With a NAME it reads that member's inbox. With none it follows the pull request of the branch that is checked out.
# Exit status 2 blocks the stop, and the agent is shown standard error.

# The event says so when this hook has blocked already. Letting go then means that it cannot loop.
if tr -d ' \t\r\n' | grep -q '[{,]"stop_hook_active":true'; then
  exit 0
fi

block() {
  printf '%s\n\n%s\n' "$1" "$orders" >&2
  exit 2
}

# With --wait, exit status 1 means that it is not the agent's move.
if [ $# -gt 0 ]; then
  orders=$(pr-sweep inbox "$@" --wait 0s --budget 8000 2>&1)
  case $? in
    0) block "Do not stop yet: it is your move." ;;
    1) exit 0 ;;
    *) block "Your inbox could not be read, so it may still be your move. Say so before you stop." ;;
  esac
fi

orders=$(pr-sweep show --wait 0s --budget 8000 2>&1)
case $? in
  0)
    # One that has merged or closed has an order only if it needs a follow-up.
    printf '%s\n' "$orders" | grep -q '^\*\*Do:\*\*' || exit 0
    block "Do not stop yet: it is your move."
    ;;
  1) block "Do not stop yet: your pull request is still open. Wait for it with: pr-sweep show --wait 9m" ;;
  *)
    printf '%s\n' "$orders" | grep -q 'has no pull request from the branch' && exit 0
    block "Your pull request could not be read, so it may still be your move. Say so before you stop."
    ;;
esac
