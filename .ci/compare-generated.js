// Runs generated programs in greenflag and in the official Scratch VM, and prints where they differ.
//
//     cargo run -p greenflag-generator --example generate -- /tmp/cases scripts 0 1000
//     node .ci/compare-generated.js ORACLE_FOLDER target/release/greenflag /tmp/cases
//
// ORACLE_FOLDER holds oracle.js with its packages installed. The official VM runs each .sb3; greenflag runs both
// that and the same program as text. Exits with 1 on any difference. A program on which the official VM throws, or
// whose result there depends on the machine's speed, is listed but not judged. Node 20 misrounds some whole powers of
// ten, such as 10 ^ -4, and browsers do not: there greenflag follows the browsers, and the difference is reported.
'use strict';
const {spawnSync} = require('child_process');
const fs = require('fs');
const path = require('path');

const TOLERANCE = 1e-6; // for x, y, direction and size; all else is text or a whole number
const FAST_MACHINE = 100000; // the work that fits into a frame, at ten times the oracle's default
const BATCH = 250; // the official VM is never freed entirely, so each batch gets a process of its own

function* differences (want, got, where) {
    if (want && got && typeof want === 'object' && typeof got === 'object') {
        const keys = new Set([...Object.keys(want), ...(where ? Object.keys(got) : [])]);
        for (const key of keys) yield* differences(want[key], got[key], `${where}/${key}`);
    } else if (typeof want === 'number' && typeof got === 'number' ? Math.abs(want - got) > TOLERANCE : want !== got) {
        const show = value => String(JSON.stringify(value)).slice(0, 150);
        yield `${where}: expected ${show(want)}, got ${show(got)}`;
    }
}

// Gives 'passed', 'failed' or 'unjudged'.
async function check (oracle, binary, stem) {
    const read = extension => JSON.parse(fs.readFileSync(`${stem}.${extension}`, 'utf8'));
    const {answers, frames} = read('case.json');
    let thrown;
    console.error = message => (thrown ??= message);
    // Our click also moves the pointer, and our held button drags a draggable sprite. The oracle does neither.
    const draggable = fs.readFileSync(`${stem}.scratchblocks`, 'utf8').includes('draggable');
    const events = read('events.json').filter(event => !event.click && !(draggable && event.mouse?.down));
    fs.writeFileSync(`${stem}.events.json`, JSON.stringify(events));
    const options = {answers, frames, events};
    const project = fs.readFileSync(`${stem}.sb3`);
    const official = await oracle.inNode(project, options);
    const want = JSON.parse(official);
    if (thrown) { // it abandons the frame, which is no behaviour to imitate
        console.log(`UNJUDGED ${stem}.sb3\n  ${thrown}`);
        return 'unjudged';
    }
    const flags = ['--json', `--frames=${frames}`, `--events=${stem}.events.json`, ...answers.map(a => `--answer=${a}`)];
    for (const file of [`${stem}.sb3`, `${stem}.scratchblocks`]) {
        const run = spawnSync(binary, ['run', file, ...flags], {encoding: 'utf8', maxBuffer: Infinity});
        const [first] = run.status === 0 ? differences(want, JSON.parse(run.stdout), '') : [run.error ?? run.stderr];
        if (first === undefined) continue;
        if (run.status === 0 && official !== await oracle.inNode(project, {...options, work: FAST_MACHINE})) {
            console.log(`UNJUDGED ${file}\n  The official VM gives another result on a faster machine.`);
            return 'unjudged';
        }
        console.log(`FAIL ${file}\n  ${first}`);
        return 'failed';
    }
    return 'passed';
}

// Reports each verdict to the parent process on descriptor 3.
async function checkBatch (oracleFolder, binary, stems) {
    const oracle = require(path.resolve(oracleFolder, 'oracle.js'));
    for (const stem of stems) {
        await check(oracle, binary, stem).then(
            verdict => fs.writeSync(3, `${verdict}\n`),
            error => console.log(`FAIL ${stem}.sb3\n  ${error.message ?? JSON.stringify(error)}`));
    }
}

function checkFolder (oracleFolder, binary, folder) {
    const files = fs.readdirSync(folder).filter(file => file.endsWith('.sb3'));
    const stems = files.map(file => path.join(folder, path.basename(file, '.sb3')));
    const verdicts = [];
    for (let start = 0; start < stems.length; start += BATCH) {
        const args = [__filename, oracleFolder, binary, folder, ...stems.slice(start, start + BATCH)];
        const child = spawnSync(process.execPath, args, {stdio: ['ignore', 'inherit', 'inherit', 'pipe']});
        verdicts.push(...String(child.output[3]).split('\n'));
    }
    const [passed, unjudged] = ['passed', 'unjudged'].map(wanted => verdicts.filter(it => it === wanted).length);
    const failed = stems.length - passed - unjudged;
    console.log(`${passed} passed, ${failed} failed, ${unjudged} unjudged`);
    return passed > 0 && failed === 0;
}

const [oracleFolder, binary, folder, ...stems] = process.argv.slice(2);
if (!folder) {
    console.error('usage: compare-generated.js ORACLE_FOLDER BINARY CASES_FOLDER');
    process.exit(2);
} else if (stems.length) {
    checkBatch(oracleFolder, binary, stems).then(() => process.exit(0));
} else {
    process.exit(checkFolder(oracleFolder, binary, folder) ? 0 : 1);
}
