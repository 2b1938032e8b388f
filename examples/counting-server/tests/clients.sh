#!/bin/bash
# Talks to the student's server, and reports in TAP.
port=4100
./server $port >/dev/null &

# Opens a connection, and leaves its descriptor in $client.
connect() {
  for _ in {1..100}; do
    { exec {client}<>/dev/tcp/127.0.0.1/$port; } 2>/dev/null && return
    sleep 0.05
  done
}

# check NAME WORD COUNT
check() {
  local reply=
  (echo "$2" >&"$client") && read -r -t 2 reply <&"$client"
  if [[ $reply == "$3" ]]; then
    echo "ok - $1"
  else
    echo "not ok - $1"
    echo "# After \"$2\" the server should answer $3, but it answered ${reply:-nothing}."
  fi
}

echo 1..4
connect
check "a new word" pear 1
check "the same word again" pear 2
exec {client}>&-
connect
check "a second client, after the first" pear 3
connect
check "a third client, while the second is silent" plum 1
