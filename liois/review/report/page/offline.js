// The store of a page in a file. Answers stay in the browser, and leave it as a CSV file or text.
// `sheet` comes from form.py.
const sheet = JSON.parse(byId("sheet").textContent);

// `entries` has every answer so far, oldest first. The user has a copy of the first `kept`.
let log = { entries: [], kept: 0 };

const logKey = () => `${sheet.storage} by ${desk.checker}`;
const randomWord = () => crypto.getRandomValues(new Uint32Array(1))[0].toString(36);
const isUnsaved = () => log.entries.length > log.kept;
const standing = () => latest().filter(({ verdict }) => verdict !== "withdrawn");

// Each row's latest entry, in the order of those entries.
function latest() {
  const byRow = new Map();
  for (const entry of log.entries) {
    byRow.delete(entry.row);
    byRow.set(entry.row, entry);
  }
  return [...byRow.values()];
}

// The same page may be open twice, so the browser's copy is read before every use.
function loadLog() {
  if (byId("forgetful").hidden) log = recall("localStorage", logKey()) ?? log;
}

function storeLog() {
  byId("forgetful").hidden = remember("localStorage", logKey(), log);
}

// Files may be taken in any order, so a later answer must have a later time, whatever the clock.
function nextTime() {
  const last = log.entries.at(-1);
  return new Date(Math.max(Date.now(), last ? Date.parse(last.at) + 1 : 0)).toISOString();
}

const logsInMemory = new Map();

const inBrowser = {
  // Two checkers under one name would replace each other's answers.
  signIn(typed) {
    const madeUp = recall("localStorage", "liois-checker") ?? `checker ${randomWord()}`;
    if (!typed) remember("localStorage", "liois-checker", madeUp);
    const checker = typed || madeUp;
    remember("localStorage", sheet.storage, checker);
    logsInMemory.set(desk.checker, log);
    log = logsInMemory.get(checker) ?? { entries: [], kept: 0 };
    return checker;
  },

  answers() {
    loadLog();
    return standing().map(({ row, verdict }) => ({ ...sheet.cards[row], verdict }));
  },

  turn({ list, answer, show }) {
    loadLog();
    if (answer) log.entries.push({ ...answer, at: nextTime() });
    storeLog();
    const verdicts = new Map(standing().map(({ row, verdict }) => [row, verdict]));
    const row = show ?? sheet.lists[list]?.find((each) => !verdicts.has(each));
    if (row === undefined) return { idle: "No row of this list is left. Save your answers." };
    return { card: sheet.cards[row], verdict: verdicts.get(row) };
  },
};

function asCsv() {
  // Python has guarded every other cell from being run as a formula.
  const checker = /^'*\s*[-+=@]/.test(desk.checker) ? `'${desk.checker}` : desk.checker;
  const lines = latest().map(({ row, verdict, at }) =>
    [...sheet.cells[row], sheet.words[verdict], checker, at]);
  const quoted = (cell) => (/[",;|\t\r\n]/.test(cell) ? `"${cell.replaceAll('"', '""')}"` : cell);
  return [sheet.header, ...lines].map((line) => `${line.map(quoted).join(",")}\r\n`).join("");
}

function newFileName() {
  const who = desk.checker.replace(/[^\p{L}\p{N}]+/gu, "-").slice(0, 20);
  return sheet.file.replace(/\*(?=\.csv$)/, `_${who}_${randomWord()}`);
}

function answeredInQueue() {
  return standing().filter(({ row }) => sheet.lists.queue?.includes(row)).length;
}

function drawProgress() {
  const answers = standing();
  const finds = answers.filter(({ verdict }) => verdict === "yes").length;
  const asked = Math.max(sheet.batch - answeredInQueue(), 0) + answers.length;
  const unsaved = isUnsaved() ? " Not saved yet." : "";
  byId("progress").textContent = `${answers.length} of ${asked} answered, ${finds} found.${unsaved}`;
}

function drawSave() {
  const left = Object.keys(sheet.cards).length - standing().length;
  const isDone = answeredInQueue() >= sheet.batch;
  byId("outlook").textContent = isDone
    ? "That is all that was asked for. Thank you."
    : "You can save now, and again later.";
  byId("more").hidden = !left;
  byId("download").disabled = !log.entries.length;
  byId("asked").hidden = true;
  byId("confirm").hidden = !log.entries.length;
  byId("kept").checked = !isUnsaved();
  byId("text").value = asCsv();
  byId("text-file").textContent = newFileName();
}

addEventListener("view", ({ detail: view }) => view === "save" && drawSave());
addEventListener("turn", ({ detail: { answer, show } }) => {
  drawProgress();
  const endsBatch = desk.undos.at(-1)?.verdict === "withdrawn" && answeredInQueue() === sheet.batch;
  const isOver = !desk.turn.card || (desk.list === "queue" && endsBatch);
  if (answer && show === undefined && isOver) reveal("save");
});
addEventListener("beforeunload", (event) => {
  const logs = new Map(logsInMemory).set(desk.checker, log).values();
  if ([...logs].some(({ entries, kept }) => entries.length > kept)) event.preventDefault();
});

// No page can know whether a download arrived, so only the user can say that answers are saved.
byId("download").onclick = () => {
  const name = newFileName();
  loadLog();
  drawSave();
  // The byte-order mark lets Excel show accents.
  offer(new Blob(["\ufeff", asCsv()], { type: "text/csv" }), name);
  byId("file").textContent = name;
  byId("asked").hidden = false;
  byId("as-text").open = true;
};
byId("kept").onchange = () => {
  const offered = log.entries.length;
  loadLog();
  log.kept = byId("kept").checked ? offered : 0;
  storeLog();
  drawProgress();
};
byId("text").onfocus = () => byId("text").select();

byId("queue").hidden = !sheet.lists.queue;
desk.list = sheet.lists.queue ? "queue" : "doubted";
open(inBrowser);
const returning = recall("localStorage", sheet.storage);
if (returning) begin(returning);
