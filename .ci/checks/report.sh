#!/usr/bin/env bash
# Opens the HTML report of a hostile class in Chromium: learners' text stays text, and the page fits a phone.
set -euo pipefail

greenflag=$(realpath "$1")
probe=$PWD/.ci/report-probe.html
chromium=${CHROMIUM:-chromium}
if ! command -v "$chromium" >/dev/null; then
    apt-get update -qq && apt-get install -qq -y chromium >/dev/null
fi
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

# Each attack names its place, so that the probe can find it as text. A file name cannot hold the slash of an end tag.
attack() { printf '"><script>top.ran="%s"</script><img src=x onerror=top.ran=1>' "$1"; }
mkdir class
cat >spec.json <<SPEC
{"title": "</title><script>top.ran='title'</script>", "categories": [{"title": "All", "tests": [{"expect": {"says": "Hi"}}]}],
 "hooks": {"after-all-categories": [[{"op": "special-crit", "v": "fulfilled"}, {"op": "set-flag", "k": ["<b>"], "v": "<script>top.ran=1"}]]}}
SPEC
cat >"class/\"><img src=x onerror=top.ran=1><script>top.ran='file'.scratchblocks" <<PROJECT
//Sprite: $(attack sprite)
when green flag clicked
pen down
set [$(attack variable) v] to (1)
think [$(attack thought)]
say [$(attack saying)]
PROJECT
: >"class/<script>top.ran='broken' $(printf 'long%.0s' {1..40}).sb3"
{
    echo 'when green flag clicked'
    printf 'repeat (1)\n%.0s' {1..200}
    echo "say $(printf '(join [a] %.0s' {1..200})[b]$(printf ')%.0s' {1..200})"
    printf 'end\n%.0s' {1..200}
} >class/deep.scratchblocks
"$greenflag" grade class --spec spec.json --out report.html || [ $? -eq 1 ]

faults_of() { # PAGE
    printf 'const page = "%s";\n' "$(base64 <"$1" | tr -d '\n')" >page.js
    cp "$probe" probe.html
    local flags=(--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking
        --disable-component-update --disable-sync "--user-data-dir=$work/profile")
    [ "$(id -u)" -ne 0 ] || flags+=(--no-sandbox)
    timeout 60 "$chromium" "${flags[@]}" --dump-dom "file://$work/probe.html" 2>chromium.log |
        sed -n 's|.*<output>\(.*\)</output>.*|\1|p'
}

faults=$(faults_of report.html)
[ "$faults" = none ] || { echo "the report has faults: ${faults:-$(cat chromium.log)}" >&2; exit 1; }

# The probe does notice a page that isn't escaped.
sed 's/&lt;/</g; s/&gt;/>/g; s/&quot;/"/g; s/&#x2f;/\//g' report.html >unescaped.html
[[ $(faults_of unescaped.html) == *"a script ran"* ]] || { echo "the probe missed a live script" >&2; exit 1; }
echo "The report keeps learners' text as text, at desktop and phone width."
