// Runs in a loaded page and names the text that is hard to read, in the light theme or the dark.
() => {
  const LEAST_CONTRAST = 4.5; // WCAG's level AA
  const article = document.querySelector("article.bd-article");

  // A canvas reads any spelling of a colour, and lays one colour over another.
  const canvas = new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true });
  const paint = (colour, opacity) => {
    Object.assign(canvas, { fillStyle: colour, globalAlpha: opacity }).fillRect(0, 0, 1, 1);
  };
  const luminance = () => {
    const [red, green, blue] = [...canvas.getImageData(0, 0, 1, 1).data]
      .map((level) => level / 255)
      .map((level) => (level <= 0.04045 ? level / 12.92 : ((level + 0.055) / 1.055) ** 2.4));
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue;
  };

  const contrast = (element) => {
    const styles = [];
    for (let node = element; node; node = node.parentElement) styles.push(getComputedStyle(node));
    let opacity = 1;
    paint("white", opacity);
    for (const style of styles.toReversed()) {
      opacity *= style.opacity;
      paint(style.backgroundColor, opacity);
    }
    const ground = luminance();
    paint(element instanceof SVGElement ? styles[0].fill : styles[0].color, opacity);
    const ink = luminance();
    return (Math.max(ink, ground) + 0.05) / (Math.min(ink, ground) + 0.05);
  };

  const ownText = (element) =>
    [...element.childNodes]
      .filter((node) => node instanceof Text)
      .map((node) => node.data.trim())
      .join("");
  const written = [...article.querySelectorAll(":not(mjx-container *, :disabled)")].filter(
    (element) =>
      ownText(element) && element.checkVisibility({ opacityProperty: true, visibilityProperty: true }),
  );

  const root = document.documentElement.dataset;
  const themeBefore = root.theme;
  const faults = [];
  for (const theme of ["light", "dark"]) {
    root.theme = theme;
    for (const fade of document.getAnimations()) fade.finish();
    const faint = written.filter((element) => contrast(element) < LEAST_CONTRAST);
    // One example for each kind of element is enough to find the rule at fault.
    const kinds = Map.groupBy(faint, (element) => [element.localName, ...element.classList].join("."));
    for (const [kind, [element]] of kinds) {
      const ratio = contrast(element).toFixed(2);
      faults.push(`contrast ${ratio} in the ${theme} theme: ${kind}, "${ownText(element).slice(0, 50)}"`);
    }
  }
  root.theme = themeBefore;
  return faults;
}
