// Has the npm package `parse-sb3-blocks` print each project, and checks that greenflag reads the same blocks from it.
//
//     node .ci/other-printer.js PACKAGE_FOLDER GREENFLAG PROJECT...
//
// The package prints only scripts, so the directives come from greenflag's own text. Scripts that it cannot print
// are left out and counted. Exits with 1 if any text is refused or differs.
'use strict';
const {spawnSync} = require('child_process');
const fs = require('fs');
const os = require('os');
const path = require('path');

const [COLOR, TEXT, MESSAGE] = [9, 10, 11]; // the tags of values in project.json; numbers come before

// What it prints for these must be read, but cannot say which blocks they have.
const AMBIGUOUS = new Set([
    'forkphorus-quicksort', 'turbowarp-preciseProjectTimer-drift-453118719', // `(timer)` beside a variable `timer`
    'forkphorus-scripts-run-after-stop-all', 'turbowarp-unsafe-equals', // a variable whose name is a number
    'litterbox-ExpressionParserTest', // `(size)` beside a parameter `size`
    'clone-state', // blocks below a cap
    'looks-costume-choice', // a space as the name of a costume that isn't there
    'official-procedures-number-number-boolean', // a call of a script that it cannot print
    'scratchcpp-file-manager' // an unusual default of a parameter
]);

const [folder, binary, ...projects] = process.argv.slice(2);
const {toScratchblocks} = require(path.resolve(folder, 'dist/parse-sb3-blocks.cjs'));
const work = fs.mkdtempSync(path.join(os.tmpdir(), 'other-printer-'));
process.on('exit', () => fs.rmSync(work, {recursive: true}));

// The package warns of a block that it doesn't know, and goes on without it.
console.warn = (...words) => {
    throw new Error(words.join(' '));
};

function convert (content, extension) {
    const [from, to] = [path.join(work, 'in'), path.join(work, `out.${extension}`)];
    fs.writeFileSync(from, content);
    const {status, stderr} = spawnSync(binary, ['convert', from, to], {encoding: 'utf8'});
    if (status !== 0) throw new Error(stderr);
    return fs.readFileSync(to, 'utf8');
}

function print (id, blocks) {
    try {
        return toScratchblocks(id, blocks, 'en', {variableStyle: 'as-needed'});
    } catch {
        return null;
    }
}

const tops = blocks => Object.keys(blocks).filter(id => blocks[id].topLevel && !blocks[id].shadow);
const valuesInSlots = target => Object.values(target.blocks)
    .flatMap(block => Object.entries(block.inputs ?? {}).map(([slot, input]) => [slot, input[1]]))
    .filter(([, value]) => Array.isArray(value));

function remove (id, blocks) {
    const block = typeof id === 'string' && blocks[id];
    if (!block) return;
    delete blocks[id];
    for (const link of [block.next, ...Object.values(block.inputs ?? {}).flat()]) remove(link, blocks);
}

// Gives how many scripts are kept, and how many are not.
function keepPrintable (project) {
    let [kept, dropped] = [0, 0];
    for (const {blocks} of project.targets) {
        for (const id of Object.keys(blocks).filter(key => Array.isArray(blocks[key]))) delete blocks[id];
        const unprintable = tops(blocks).filter(id => !print(id, blocks));
        for (const id of unprintable) remove(id, blocks);
        kept += tops(blocks).length;
        dropped += unprintable.length;
    }
    return [kept, dropped];
}

// Some cases hold what no editor saves: NUL, a name that its id contradicts, or a word in a number slot, which the
// package would print just like a variable.
function makeOrdinary (target, stage) {
    const data = {...stage.variables, ...stage.lists, ...target.variables, ...target.lists};
    for (const [slot, value] of valuesInSlots(target)) {
        if (typeof value[1] === 'string') value[1] = data[value[2]]?.[0] ?? value[1].replaceAll('\0', '');
        const isPosition = slot === 'INDEX' && ['all', 'last', 'random', 'any'].includes(value[1]);
        if (value[0] < COLOR && !isPosition && !/^-*[\d.]*(\de-?\d*)?-?$/.test(value[1])) value[0] = TEXT;
    }
}

// The package shows no screen refresh, type of a value, control character, slot written `%n` or id of a message.
function withoutWhatItLoses (project) {
    const copy = structuredClone(project);
    const messages = Object.assign({}, ...copy.targets.map(target => target.broadcasts));
    for (const [, value] of copy.targets.flatMap(valuesInSlots).filter(([, [tag]]) => tag <= MESSAGE)) {
        // eslint-disable-next-line no-control-regex
        value[1] = String(messages[value[2]] ?? value[1]).replace(/[\u0001-\u001f]/g, '').toWellFormed().normalize();
    }
    const blocks = copy.targets.flatMap(target => Object.values(target.blocks));
    for (const {mutation} of blocks.filter(block => block.mutation?.proccode)) {
        Object.assign(mutation, {warp: false, proccode: mutation.proccode.replaceAll('%n', '%s')});
    }
    return copy;
}

// Gives greenflag's text for the project, and for what the package prints of it.
function bothTexts (project) {
    const ours = convert(JSON.stringify(project), 'scratchblocks');
    const headers = ours.split('\n\n').filter(section => section.startsWith('//Sprite:'));
    if (headers.length < project.targets.length) headers.unshift('//Sprite: Stage');
    const targets = project.targets.toSorted((a, b) => Boolean(b.isStage) - Boolean(a.isStage));
    const scripts = ({blocks}) => tops(blocks).map(id => print(id, blocks));
    const sections = targets.flatMap((target, index) => [headers[index], ...scripts(target)]);
    return [ours, convert(sections.join('\n\n'), 'scratchblocks')];
}

const count = {same: 0, ambiguous: 0, failed: 0, scripts: 0, unprintable: 0};
for (const file of projects) {
    try {
        const project = JSON.parse(convert(fs.readFileSync(file), 'json'));
        const [kept, dropped] = keepPrintable(project);
        count.scripts += kept;
        count.unprintable += dropped;
        for (const target of project.targets) makeOrdinary(target, project.targets.find(({isStage}) => isStage));
        bothTexts(project);
        if (AMBIGUOUS.has(path.parse(file).name)) {
            count.ambiguous++;
            continue;
        }
        const [ours, theirs] = bothTexts(withoutWhatItLoses(project)).map(text => text.split('\n'));
        const line = ours.findIndex((text, index) => text !== theirs[index]);
        if (line >= 0) throw new Error(`expected ${ours[line]}\n     got ${theirs[line]}`);
        if (theirs.length > ours.length) throw new Error(`did not expect ${theirs.slice(ours.length).join('\n')}`);
        count.same++;
    } catch (error) {
        count.failed++;
        console.log(`${file}:\n${error.message}`);
    }
}
console.log(`parse-sb3-blocks printed ${count.scripts} scripts and could not print ${count.unprintable}`);
console.log(`${count.same} projects read as the same blocks, ${count.ambiguous} only read, ${count.failed} failed`);
process.exitCode = count.scripts > 0 && count.failed === 0 ? 0 : 1;
