// The HTML report in Chromium. checks/report.sh runs this, with GREENFLAG and CHROMIUM naming the two programs.
import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

const work = mkdtempSync(join(tmpdir(), "report-"));
const browser = await chromium.launch({
  executablePath: process.env.CHROMIUM,
  args: ["--disable-quic", "--disable-background-networking", "--disable-component-update", "--disable-sync"],
});
after(async () => {
  await browser.close();
  rmSync(work, { recursive: true });
});

const FLAG = "when green flag clicked";
const range = (count) => Array.from({ length: count }, (_, index) => index + 1);
const specOf = (tests, more = {}) => ({ title: "Echo", categories: [{ title: "All", tests }], ...more });

function report(spec, projects) {
  const folder = mkdtempSync(join(work, "class-"));
  mkdirSync(join(folder, "class"));
  writeFileSync(join(folder, "spec.json"), JSON.stringify(spec));
  for (const [name, text] of Object.entries(projects)) writeFileSync(join(folder, "class", name), text);
  const ran = spawnSync(process.env.GREENFLAG, "grade class --spec spec.json --out report.html".split(" "), { cwd: folder });
  assert.equal(ran.status, 1, `${ran.stderr}`);
  return join(folder, "report.html");
}

async function open(file, options = {}) {
  const page = await browser.newPage({ viewport: { width: 1366, height: 768 }, ...options });
  await page.goto(pathToFileURL(file).href);
  return page;
}

/** Learner N passes the first N of 40 tests. */
const CLASS = report(
  specOf(range(40).map((n) => ({ title: `it echoes the number ${n} properly`, points: 1, input: [n], expect: { says: `${n}` } }))),
  Object.fromEntries(
    range(30).map((n) => [`pupil${n}x.scratchblocks`, `${FLAG}\nask [] and wait\nif <(answer) < (${n + 1})> then\nsay (answer)\nend`]),
  ),
);

test("learners' text stays text, even without the content security policy, and fits a phone", async () => {
  const attack = (place) => `"><script>top.ran="${place}"</script><img src=x onerror=top.ran=1>`;
  const flag = { op: "set-flag", k: ["<b>"], v: "<script>top.ran=1" };
  const hooks = { "after-all-categories": [[{ op: "special-crit", v: "fulfilled" }, flag]] };
  const file = report(specOf([{ title: attack("test"), expect: { says: "Hi" } }], { title: `</title>${attack("title")}`, hooks }), {
    // A file's name cannot hold the slash of an end tag.
    "\"><img src=x onerror=top.ran=1><script>top.ran='file'.scratchblocks": `//Sprite: ${attack("sprite")}\n${FLAG}\npen down
      set [${attack("variable")} v] to (1)\nthink [${attack("thought")}]\nsay [${attack("saying")}]`,
    [`<script>top.ran='broken' ${"long".repeat(40)}.sb3`]: "",
    "deep.scratchblocks": `${FLAG}\n${"repeat (1)\n".repeat(200)}say ${"(join [a] ".repeat(200)}[b]${")".repeat(200)}\n${"end\n".repeat(200)}`,
  });
  const guarded = readFileSync(file, "utf8");
  const unguarded = guarded.replace(/<meta http-equiv="Content-Security-Policy"[^>]*>/, "");
  assert.notEqual(unguarded, guarded);
  const hasRun = async (html, width) => {
    writeFileSync(file, html);
    const page = await open(file, { viewport: { width, height: 800 } });
    return [page, await page.evaluate(() => "ran" in window)];
  };
  for (const width of [1280, 360]) {
    const [page, ran] = await hasRun(unguarded, width);
    assert.equal(ran, false);
    const places = {
      title: "h1", test: ".test-name", file: "tbody th", broken: ".learner h2", sprite: ".workspace h4",
      variable: ".workspace .menu", saying: ".message", thought: ".test pre",
    };
    for (const [place, selector] of Object.entries(places)) {
      assert.match((await page.locator(selector).allTextContents()).join(), new RegExp(`<script>top.ran=\\W+${place}`));
    }
    assert.equal(await page.locator("script").count(), 1);
    assert.equal(await page.locator("[onerror], link, [src], image:not([href^='data:'])").count(), 0);
    assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth), `wider than ${width}`);
  }
  // This test does notice a page that isn't escaped.
  const entities = { "&lt;": "<", "&gt;": ">", "&quot;": '"', "&#x2f;": "/" };
  assert.equal((await hasRun(unguarded.replace(/&(lt|gt|quot|#x2f);/g, (entity) => entities[entity]), 1280))[1], true);
});

test("thirty learners and the tests' whole names fit one screen, with or without the script", async () => {
  for (const javaScriptEnabled of [true, false]) {
    const page = await open(CLASS, { javaScriptEnabled });
    const [table, last] = await Promise.all(["#class", ".test-name > span >> nth=-1"].map((it) => page.locator(it).boundingBox()));
    assert.ok(table.height <= 768 && last.x + last.width <= 1366, JSON.stringify([table, last]));
    assert.equal(await page.locator("tbody tr").count(), 30);
    const isCut = await page.locator(".test-name > span").evaluateAll((all) => all.some((it) => it.scrollWidth > it.clientWidth));
    assert.equal(isCut, false);
  }
});

test("the keyboard sorts by points, and returns to the row that it left", async () => {
  const page = await open(CLASS);
  const focused = () => page.evaluate(() => document.activeElement.id);
  await page.getByRole("button", { name: "Points" }).press("Enter");
  await page.keyboard.press("Enter");
  const names = await page.locator("tbody th").allTextContents();
  assert.deepEqual(names, range(30).map((n) => `pupil${31 - n}x.scratchblocks`));

  const row = page.locator("tbody a").nth(17);
  const [id, next] = await Promise.all([row, page.locator("tbody a").nth(18)].map((it) => it.getAttribute("id")));
  const ways = [() => page.keyboard.press("Tab").then(() => page.keyboard.press("Enter")), () => page.keyboard.press("Escape"), () => page.goBack()];
  for (const goBack of ways) {
    await row.press("Enter");
    assert.equal(await focused(), id.replace("row", "learner"));
    await goBack();
    await page.waitForFunction((id) => document.activeElement.id === id, id, { timeout: 5000 });
    const { y } = await row.boundingBox();
    assert.ok(y > 0 && y < 768, `the row is at ${y}`);
    await page.keyboard.press("Tab");
    assert.equal(await focused(), next);
  }
});

test("a right-to-left value leaves the values around it in order", async () => {
  const page = await open(report(specOf([{ input: ["أحمد", 10, 20], expect: { says: "x" } }]), {
    "a.scratchblocks": `${FLAG}\nask [] and wait\nsay (join (answer) [ 7])`,
  }));
  const lefts = await page.locator(".steps").first().evaluate(({ firstChild: text }) =>
    ["أحمد", "10", "20"].map((value) => {
      const range = new Range();
      range.setStart(text, text.data.indexOf(value));
      range.setEnd(text, text.data.indexOf(value) + value.length);
      const { left, top } = range.getBoundingClientRect();
      return Math.round(top / 10) * 10000 + left;
    }));
  assert.deepEqual(lefts, lefts.toSorted((one, other) => one - other));
});

test("text on every kind of block has a contrast of 4.5", async () => {
  const blocks = `move (x position) steps\nsay (size)\nstart sound (a v)\nbroadcast (a v)\nif <<mouse down?> and <(1) = (v)>> then
    set [v v] to (length of [l v])\nend\nadd [] to [l v]\npen up\nmine (1)\nfoo_bar :: extension\n\ndefine mine (n)\nsay (n)\n\nhide`;
  const page = await open(report(specOf([{ expect: { says: "x" } }]), { "a.scratchblocks": `${FLAG}\n${blocks}` }));
  const ratios = await page.locator(".script *").evaluateAll((all) => {
    const channels = (color) => color.match(/[\d.]+/g).map(Number);
    const linear = (value) => (value <= 10 ? value / 3294 : (value / 269 + 0.0521) ** 2.4);
    const light = (color) => [0.2126, 0.7152, 0.0722].reduce((sum, part, at) => sum + part * linear(channels(color)[at]), 0.05);
    const behind = (element) => {
      const color = getComputedStyle(element).backgroundColor;
      return (channels(color)[3] ?? 1) === 1 ? color : behind(element.parentElement);
    };
    return all.filter((it) => it.firstChild instanceof Text).map((it) => {
      const ratio = light(getComputedStyle(it).color) / light(behind(it));
      return [Math.max(ratio, 1 / ratio), it.textContent];
    });
  });
  assert.ok(ratios.length > 30);
  assert.deepEqual(ratios.filter(([ratio]) => ratio < 4.5), []);
});

async function printed(file, options, format) {
  const path = join(work, "report.pdf");
  await (await open(file, options)).pdf({ path, format });
  return execFileSync("pdftotext", ["-raw", path, "-"], { encoding: "utf8", maxBuffer: 1 << 26 }).split("\f").slice(0, -1);
}

test("on paper nothing is lost, and no learner shares a sheet", async () => {
  const wide = `say ${range(40).map((n) => `(join [w${n}w] `).join("")}[]${")".repeat(40)}`;
  const deep = `${"repeat (1)\n".repeat(60)}think [d]\n${"end\n".repeat(60)}`;
  const sizes = { short: 1, two: 260, three: 480, five: 1000, last: 1 };
  const tests = range(70).map((n) => ({ title: `t${n}`, expect: { says: `wanted${n}x` } }));
  const script = (size) => `${FLAG}\n${wide}\n${deep}${range(size).map((n) => `think [b${n}b]\n`).join("")}`;
  const file = report(specOf(tests), Object.fromEntries(Object.entries(sizes).map(([name, size]) => [`${name}.scratchblocks`, script(size)])));
  for (const [javaScriptEnabled, format] of [[true, "A4"], [false, "Letter"]]) {
    const pages = await printed(file, { javaScriptEnabled }, format);
    assert.ok(pages[0].replace(/\s/g, "").includes(range(70).join("")), "the table has every column");
    const ownerOf = (page) => page.match(/^(\w+)\.scratchblocks Echo/m)?.[1];
    const first = pages.findIndex(ownerOf);
    assert.ok(pages.slice(first).every((page) => ownerOf(page) || !page.trim()), "every page with text has a name");
    for (const [name, size] of Object.entries(sizes)) {
      const own = [...pages.keys()].filter((index) => ownerOf(pages[index]) === name);
      assert.equal(own[0] % 2, 0, `${name} starts on the front of a sheet`);
      const text = own.map((index) => pages[index]).join("").replace(/\s/g, "");
      const wanted = [...tests.map((it) => it.expect.says), ...range(40).map((n) => `w${n}w`), ...range(size).map((n) => `b${n}b`)];
      assert.deepEqual(wanted.filter((word) => !text.includes(word)), [], name);
    }
  }
});

test("a typical learner takes one sheet", async () => {
  const pages = await printed(CLASS, {}, "A4");
  assert.equal(pages.length - pages.findIndex((page) => /^pupil\d+x\.scratchblocks Echo/m.test(page)), 2 * 30);
});
