document.addEventListener("DOMContentLoaded", () => {
  // The theme's buttons are plain links, which would show a notebook as JSON.
  for (const link of document.querySelectorAll("a.btn-download-notebook")) {
    link.download = link.pathname.split("/").pop();
    link.removeAttribute("target");
  }

  // sphinx-togglebutton loses track of a click on anything inside a title, such as a link.
  for (const part of document.querySelectorAll(".dropdown > .admonition-title > :not(button)"))
    part.addEventListener("click", (click) => {
      click.preventDefault();
      click.stopPropagation();
      part.parentElement.click();
    });

  // On a phone the contents are a drawer, which a link within the page would leave open.
  document.addEventListener("click", ({ target }) => {
    target.closest("a")?.closest("dialog")?.close();
  });

  // Search cuts its snippets from a page's text, which should be the prose alone.
  if (typeof Search !== "undefined") {
    const wholeText = Search.htmlToText;
    Search.htmlToText = (html, anchor) => {
      const page = new DOMParser().parseFromString(html, "text/html");
      for (const part of page.querySelectorAll(NOT_PROSE)) part.replaceChildren();
      return wholeText(page.querySelector("main").outerHTML, anchor);
    };
  }
});

const NOT_PROSE = [
  ".bd-header-article, .bd-sidebar-secondary, .onlyprint, h1, footer",
  ".cell_input, .cell summary, .highlight-python, div.math",
].join();

// The chapters to begin with, best first, for a query that their titles do not hold.
const KEYWORDS = new Map([
  ["audit", ["count", "own_table"]],
  ["csv", ["files", "own_table"]],
  ["cvxpy", ["liois_risk", "ois_risk", "pu_risk"]],
  ["gamma", ["liois_risk", "sensitivity"]],
  ["git", ["history", "versions"]],
  ["recall", ["own_table", "count"]],
]);

// How Sphinx's search ranks what it finds. First comes a name in the API, then a chapter on the
// query by keyword or title, a section that begins with it, the how-to, and a section that mentions it.
var Scorer = {
  objNameMatch: 11,
  objPartialMatch: 0,
  objPrio: {},
  objPrioDefault: 0,
  title: 15,
  partialTitle: 7,
  term: 5,
  partialTerm: 2,
  score([page, title, anchor, description, score]) {
    const query = new URLSearchParams(location.search).get("q")?.trim() ?? "";
    if (page === "book/api") {
      const isName = /[A-Z_]/.test(query.slice(1)) && title.endsWith(`.${query}`);
      return isName ? 500 : score / 100;
    }
    const words = (text) => ` ${splitQuery(text.toLowerCase()).join(" ")} `;
    const phrase = words(query);
    const place = KEYWORDS.get(phrase.trim())?.indexOf(page.replace("book/", "")) ?? -1;
    if (!anchor && place >= 0) return 490 - place;
    if (!anchor && words(title).includes(phrase)) return score + 400;

    const headings = Object.entries(Search._index.alltitles)
      .filter(([, places]) => places.some(([at]) => Search._index.docnames[at] === page))
      .map(([heading]) => words(heading));
    if (headings.some((heading) => heading.startsWith(phrase))) return score + 300;
    if (page === "book/own_table") return score + 200;
    return headings.some((heading) => heading.includes(phrase)) ? score + 100 : score;
  },
};
