// The store of the live page, and what only a server can do: news, downloads and colleagues.
const settings = JSON.parse(byId("settings").textContent);
const NEWS_EVERY_MS = 2000;

// Ask the server. The address's own query holds the token.
async function ask(path, body) {
  const isForm = body instanceof FormData;
  const sent = body && {
    method: "POST",
    body: isForm ? body : JSON.stringify(body),
    headers: isForm ? {} : { "Content-Type": "application/json" },
  };
  const response = await fetch(`/${path}${location.search}`, sent).catch(() => null);
  // A server that was started again has another token.
  const isGone = !response || response.status === 403;
  byId("gone").hidden = !isGone;
  if (isGone) throw new Error(body?.answer ? "Your last answer was not confirmed." : "");
  if (!response.ok) throw new Error(await response.text());
  return response;
}

const askFor = async (path, body) => (await ask(path, body)).json();

async function fetchFile(path, body) {
  const response = await ask(path, body);
  const name = decodeURIComponent(response.headers.get("X-File-Name"));
  offer(await response.blob(), name);
  return name;
}

const inJob = {
  // Each window has its own name, and keeps it through a reload.
  signIn(checker) {
    remember("sessionStorage", location.search, checker);
    return checker;
  },
  answers: () => askFor("answers", { by: desk.checker }),
  turn: (request) => askFor("turn", { by: desk.checker, ...request }),
};

// News

let news = { finished: false };
let isAsking = false;
let isStale = false;
const drawn = new Map();

function drawNews() {
  // This is the server's template, in which every cell and name is escaped.
  const parts = element("template", { innerHTML: news.html }).content.children;
  for (const { dataset, innerHTML, content } of parts) {
    if (drawn.get(dataset.for) !== innerHTML) byId(dataset.for).replaceChildren(content);
    drawn.set(dataset.for, innerHTML);
  }
  for (const select of all(".goal")) {
    if (select !== document.activeElement) select.value = news.goal;
  }
  say("unfitted", news.failure);
  byId("fitting").hidden = !news.fitting;
  byId("queue").hidden = news.finished;
}

// The counts take longer than a turn, so they are asked for after it, and one at a time.
async function refresh() {
  isStale = true;
  if (isAsking) return;
  isAsking = true;
  try {
    while (isStale) {
      isStale = false;
      const wasFinished = news.finished;
      news = await askFor("news");
      drawNews();
      if (news.finished && !wasFinished && desk.list === "queue") reveal("results");
    }
  } catch (error) {
    say("unfitted", error.message);
  } finally {
    isAsking = false;
  }
}

addEventListener("turn", ({ detail: { show } }) => {
  if (news.finished && desk.list === "queue" && show === undefined) reveal("results");
  refresh();
});
setInterval(async () => {
  if (document.hidden) return;
  await refresh();
  // Rows come free when a colleague's are taken back, or when the model lists more.
  if (desk.view === "check" && !desk.turn.card) await takeTurn({}).catch(() => {});
}, NEWS_EVERY_MS);

for (const select of all(".goal")) {
  select.onchange = reporting(async () => {
    await ask("goal", { share: Number(select.value) });
    await refresh();
  });
}

// Results

byId("print").onclick = () => print();
for (const button of all("#downloads button")) {
  button.onclick = reporting(async () => {
    button.disabled = true;
    byId("preparing").hidden = false;
    try {
      await fetchFile("download", { file: button.value });
    } finally {
      button.disabled = false;
      byId("preparing").hidden = true;
    }
  });
}

// Colleagues

byId("hand-out").onsubmit = reporting(async () => {
  const share = { by: desk.checker, to: byId("colleague").value, count: byId("count").valueAsNumber };
  say("handed", "");
  const name = await fetchFile("share", share);
  say("handed", `Look for ${name} among your downloads, and send it to ${share.to}.`);
  await refresh();
});
byId("holders").onclick = reporting(async ({ target }) => {
  if (!target.matches("button")) return;
  await ask("take-back", { holder: target.value });
  await refresh();
});

async function takeFiles(files) {
  reveal("colleagues");
  say("taken", "");
  // A server may cut off so large a request before it can say why.
  if (files.reduce((sum, file) => sum + file.size, 0) > settings.max_upload) {
    throw new Error(settings.too_large);
  }
  const form = new FormData();
  for (const file of files) form.append("files", file);
  say("taken", (await askFor("upload", form)).said);
  byId("taken").scrollIntoView();
  await refresh();
}

byId("files").onchange = reporting(({ target }) => {
  const files = [...target.files];
  target.value = "";
  return takeFiles(files);
});
byId("paste").onsubmit = reporting(async () => {
  await takeFiles([new File([byId("pasted").value], "pasted text")]);
  byId("pasted").value = "";
});
addEventListener("dragover", (event) => event.preventDefault());
addEventListener("drop", (event) => {
  if (!event.dataTransfer.files.length) return;
  event.preventDefault();
  reporting(() => takeFiles([...event.dataTransfer.files]))();
});

open(inJob);
const returning = recall("sessionStorage", location.search);
if (returning) await reporting(() => begin(returning))();
refresh();
