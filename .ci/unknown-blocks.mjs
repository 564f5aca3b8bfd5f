// Lists the blocks that the npm package `scratchblocks` does not know, and exits with 1 if there are any.
//
//     node .ci/unknown-blocks.mjs PACKAGE_FOLDER FILE.scratchblocks...
import {readFileSync} from 'node:fs';
import {resolve} from 'node:path';
import {pathToFileURL} from 'node:url';

const [folder, ...files] = process.argv.slice(2);
const {parse} = await import(pathToFileURL(resolve(folder, 'syntax/index.js')));

function* blocksIn (node) {
    if (node.isBlock) yield node;
    for (const child of node.scripts ?? node.blocks ?? node.children ?? []) yield* blocksIn(child);
}

let [read, unknown] = [0, 0];
for (const file of files) {
    for (const block of blocksIn(parse(readFileSync(file, 'utf8')))) {
        read++;
        if (block.info.category === 'obsolete') {
            unknown++;
            console.log(`${file}: ${block.stringify().split('\n')[0]}`);
        }
    }
}
console.log(`scratchblocks read ${read} blocks, ${unknown} of them unknown`);
process.exit(read > 0 && unknown === 0 ? 0 : 1);
