#!/usr/bin/env bash
# Proves the zip on a bare Debian root with neither Node nor gcc, in both of the ways that Gradescope offers:
# by setup.sh, and by the Dockerfile. It needs root, debootstrap, buildah and unzip.
# shellcheck disable=SC2016 # The quoted programs are JavaScript.
set -euo pipefail
cd "$(dirname "$0")/.."

work=$(mktemp -d)
server=
trap '[[ -z $server ]] || kill "$server"; rm -rf "$work"' EXIT
export BUILDAH_ISOLATION=chroot STORAGE_DRIVER=vfs
builder() { buildah --root "$work/storage" --runroot "$work/run" "$@"; }

echo '== Packing the sample'
GRADER_PROVIDER=groq node dist/rubricate.js pack --out "$work/autograder.zip"
(($(stat -c %s "$work/autograder.zip") < 60000000))
unzip -q "$work/autograder.zip" -d "$work/source"

echo '== Serving this Node on loopback, laid out as a release'
release=node-$(node --version)-linux-$(node -p process.arch)
mirror=$work/mirror/latest-v24.x
mkdir -p "$mirror"
install -D "$(node -p process.execPath)" "$work/$release/bin/node"
tar -C "$work" -c "$release" | gzip -1 >"$mirror/$release.tar.gz"
(cd "$mirror" && sha256sum -- *.tar.gz >SHASUMS256.txt)
read -r port server < <(node -e '
  const server = require("http").createServer((request, response) =>
    require("fs").createReadStream(process.argv[1] + request.url).on("error", () => response.writeHead(404).end()).pipe(response));
  server.listen(0, "127.0.0.1", () => console.log(`${server.address().port} ${process.pid}`));' "$work/mirror")
node_mirror=NODEJS_ORG_MIRROR=http://127.0.0.1:$port

echo '== Making the bare root'
debootstrap --variant=minbase bookworm "$work/root" >"$work/debootstrap.log"
[[ ! -e $work/root/usr/bin/gcc && ! -e $work/root/usr/bin/node ]]
bare=$(builder from scratch)
builder add --quiet "$bare" "$work/root" /
builder commit --quiet --rm "$bare" bare

grade_in() {
  builder copy --quiet "$1" autograder/submission /autograder/submission
  builder copy --quiet "$1" autograder/submission_metadata.json /autograder/
  builder run --workingdir /autograder "$1" ./run_autograder >"$work/stdout"
  builder run "$1" cat /autograder/results/results.json >"$work/results.json"
  # Without a key the judged items are pending, but each has had its passages from the packed index.
  node --input-type=module -e '
    import assert from "node:assert";
    import { readFileSync } from "node:fs";
    const read = (name) => readFileSync(`${process.argv[1]}/${name}`, "utf8");
    const results = JSON.parse(read("results.json"));
    const audit = JSON.parse(/^\{.*/m.exec(read("stdout"))[0]);
    assert.equal(results.score, 10.38);
    assert.deepEqual(audit.findings.map(({ state }) => state), audit.findings.map(({ kind }) => (/judge|text/.test(kind) ? "pending" : "graded")));
    assert.deepEqual(audit.exchanges.map(({ passages }) => passages.length), [1, 1, 1, 1, 1]);
    console.log(`results.json is valid, with a score of ${results.score}.`);' "$work"
  builder rm "$1" >/dev/null
}

echo '== By setup.sh'
container=$(builder from bare)
builder copy --quiet "$container" "$work/source" /autograder/source
builder run "$container" cp /autograder/source/run_autograder /autograder/
builder run --env "$node_mirror" "$container" bash /autograder/source/setup.sh | tail -n 5
grade_in "$container"

echo '== By the Dockerfile'
builder bud --build-arg BASE_IMAGE=localhost/bare --build-arg "$node_mirror" --tag graded "$work/source" | grep 'self-test'
grade_in "$(builder from graded)"
