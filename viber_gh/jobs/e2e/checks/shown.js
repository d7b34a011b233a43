// A Playwright selector engine for what a person can see. viber-gh wrote it, for the tests in this folder.
// Playwright calls an element visible that is transparent, clipped away or off the page, and reads hidden text.
(() => {
  const SILENT = new Set(["script", "style", "noscript", "template", "head", "title", "iframe", "canvas"]);
  const ROW = "li, tr, dt, dd, option, article, [role=listitem], [role=row], [role=option], [role=treeitem]";
  const MESSAGE = /(^|[\s_-])(alert|error(list|note)?|danger|warning|flash|toast|snackbar|messagelist)($|[\s_-])/i;
  const DENIED = /((\b(not|never|cannot)|n['’]t)( be| been| yet)*[ \t]+|\b(non|un)-)$/i;
  const DENIAL = /\b(not|never|cannot|unable|failed|error)\b|n['’]t\b/i;
  const LETTER = /[\p{Lu}\p{Ll}\p{sc=Arabic}\p{sc=Hebrew}\p{sc=Devanagari}]/u;
  const NUMBER_BEGUN = /(\d[.,:/'’]?|[-−]\p{Sc}?)$/u;
  const NUMBER_GOES_ON = /^([.,:/'’]?\d|[kKMB]\b| ?(bn|thousand|million|billion)\b)/;

  // Each element is asked about once for every text inside it, and the page stands still during a query.
  const caches = [];
  const cached = (compute) => {
    const known = new Map();
    caches.push(known);
    return (key) => (known.has(key) ? known.get(key) : known.set(key, compute(key)).get(key));
  };
  const styleOf = cached((element) => {
    const style = getComputedStyle(element);
    return new Proxy({}, { get: (known, name) => (known[name] ??= style[name]) });
  });
  const boxOf = cached((element) => element.getBoundingClientRect());

  const parentOf = (node) => node.assignedSlot ?? node.parentElement ?? node.parentNode?.host ?? null;
  const lineage = cached((element) => (element ? [element, ...lineage(parentOf(element))] : []));
  const childrenOf = (node) => {
    const assigned = node.assignedNodes?.() ?? [];
    return assigned.length ? assigned : [...(node.shadowRoot ?? node).childNodes];
  };
  const alphaOf = (colour) => Number(/^rgba\(.*, (.*)\)$/.exec(colour)?.[1] ?? 1);
  const isChanging = (element) => element.getAnimations().some((each) => each.playState === "running");

  /** What is left of a box along one axis, inside a container that hides or scrolls what overflows. */
  const inside = ([start, end], [from, to], overflow, scrolled) => {
    if (overflow === "visible") return [start, end];
    if (overflow === "hidden" || overflow === "clip") return [Math.max(start, from), Math.min(end, to)];
    return end + scrolled > from ? [from, to] : [0, 0];
  };

  const isClippedAway = cached((element) => {
    const style = styleOf(element);
    const [top, right, bottom, left] = style.clip.match(/-?[\d.]+/g) ?? [];
    const isCut = /absolute|fixed/.test(style.position) && (bottom - top <= 1 || right - left <= 1);
    const isMasked = /^(inset\(([5-9]\d|100)%\)|inset\(.*100%|circle\(0(px|%))/.test(style.clipPath);
    // A styled checkbox is a transparent one with a picture of it behind.
    const isFaded = style.opacity < 0.05 && !element.matches("select, [type=checkbox], [type=radio], [type=file]");
    return isCut || isMasked || ((isFaded || /opacity\(0\)/.test(style.filter)) && !isChanging(element));
  });

  /** Whether some of a box that `holder` draws is on the screen, or can be scrolled to. */
  const isInSight = (box, holder) => {
    const { body, documentElement: html } = document;
    const htmlOverflow = styleOf(html).overflowX;
    let [across, down, position] = [[box.left, box.right], [box.top, box.bottom], "static"];
    const isLeft = () => across[1] - across[0] > 1 && down[1] - down[0] > 1;
    for (const element of lineage(holder)) {
      const style = styleOf(element);
      if (!isLeft() || isClippedAway(element)) return false;
      // A positioned box escapes the containers up to the one that it is placed in.
      const isPlace = style.transform !== "none" || (position === "absolute" && style.position !== "static");
      if (/absolute|fixed/.test(position) && !isPlace) continue;
      position = style.position !== "static" && element.matches(":modal, :popover-open") ? "fixed" : style.position;
      const isViewport = element === html || (element === body && htmlOverflow === "visible");
      if (isViewport || /^(inline|contents)$/.test(style.display) || style.overflow === "visible") continue;
      const { left, right, top, bottom } = boxOf(element);
      const scrolled = style.direction === "rtl" ? element.scrollWidth : element.scrollLeft;
      across = inside(across, [left, right], style.overflowX, scrolled);
      down = inside(down, [top, bottom], style.overflowY, /reverse/.test(style.flexDirection) ? Infinity : element.scrollTop);
    }
    const page = styleOf(body ?? html);
    const sideways = htmlOverflow === "visible" ? page.overflowX : htmlOverflow;
    const isFixed = position === "fixed";
    const scrolled = page.direction === "rtl" ? html.scrollWidth - innerWidth : scrollX;
    across = inside(across, [0, innerWidth], isFixed || /hidden|clip/.test(sideways) ? "hidden" : "auto", scrolled);
    down = inside(down, [0, innerHeight], isFixed ? "hidden" : "auto", scrollY);
    return isLeft();
  };

  const isRendered = (element) =>
    styleOf(element).visibility === "visible" &&
    Boolean(lineage(element).find((each) => styleOf(each).display !== "contents")?.checkVisibility());

  /** Whether the letters stand out from what is behind them. Where that may be a picture, they are taken to. */
  const hasInk = (holder) => {
    const { webkitTextFillColor: ink, textShadow, webkitTextStrokeWidth } = styleOf(holder);
    if (holder instanceof SVGElement || textShadow !== "none" || webkitTextStrokeWidth !== "0px") return true;
    const styles = lineage(holder).map((each) => styleOf(each));
    if (alphaOf(ink) === 0) return styles.some((each) => each.backgroundClip.includes("text"));
    for (const style of styles) {
      if (style.backgroundImage !== "none" || style.colorScheme.includes("dark")) return true;
      if (alphaOf(style.backgroundColor) > 0) return style.backgroundColor !== ink;
      if (style.position !== "static" || style.transform !== "none" || style.display.includes("grid")) return true;
    }
    return ink !== "rgb(255, 255, 255)";
  };

  const boxesOf = (text) => {
    const range = document.createRange();
    range.selectNodeContents(text);
    return [...range.getClientRects()];
  };

  /** For an element or a text node. */
  const isSeen = (node) => {
    if (node.nodeType === Node.ELEMENT_NODE) {
      if (!isRendered(node)) return false;
      return isInSight(node.getBoundingClientRect(), node) || childrenOf(node).some(isSeen);
    }
    const holder = parentOf(node);
    if (node.nodeType !== Node.TEXT_NODE || !node.data.trim() || holder.matches("details:not([open])")) return false;
    if (holder.matches("option, textarea")) {
      return (holder.matches("option") || holder.value === node.data) && isInSight(holder.getBoundingClientRect(), holder);
    }
    return isRendered(holder) && hasInk(holder) && boxesOf(node).some((box) => isInSight(box, holder));
  };

  /** Whether something opaque lies over the text. A bar that stays put can be scrolled from under. */
  const isCovered = ({ node, holder }) => {
    const isOpaque = (element) => {
      const styles = lineage(element).map((each) => styleOf(each));
      const { width, height } = element.getBoundingClientRect();
      const isBar = styles.some((each) => /fixed|sticky/.test(each.position)) && (width < innerWidth * 0.9 || height < innerHeight * 0.9);
      return !isBar && alphaOf(styles[0].backgroundColor) === 1 && styles.every((each) => each.opacity === "1");
    };
    const isCoveredAt = (x, y) => {
      const stack = holder.getRootNode().elementsFromPoint(x, y);
      return stack.includes(holder) && stack.slice(0, stack.indexOf(holder)).some(isOpaque);
    };
    const boxes = node ? boxesOf(node) : [];
    return boxes.length > 0 && boxes.every((box) => [box.left + 1, box.right - 1].every((x) => isCoveredAt(x, box.top + box.height / 2)));
  };

  /** What sets an element's text apart from its neighbours': a new line, a gap, or nothing. */
  const gapAround = (element) => {
    const style = styleOf(element);
    if (style.display === "none") return "";
    if (!/^(inline|contents)/.test(style.display) || element.matches("br, button, input, select, label")) return "\n";
    const sides = [style.marginLeft, style.marginRight, style.paddingLeft, style.paddingRight];
    return sides.some((each) => parseFloat(each) > 0) ? "\t" : "";
  };

  /** The text that is seen in an element, the pieces that it is made of, and where each element's part lies. */
  const read = (root) => {
    const [parts, pieces, spans] = [[], [], new Map()];
    let [length, last] = [0, "\n"];
    const add = (text) => {
      const fresh = /\s/.test(last) ? text.replace(/^ /, "") : text;
      parts.push(fresh);
      length += fresh.length;
      last = fresh.at(-1) ?? last;
    };
    const addPiece = (text, holder, node) => {
      const start = length;
      add(text.replace(/[\u200b\u00ad]/g, "").replace(/\s+/g, " ").normalize());
      pieces.push({ start, end: length, holder, node });
    };
    const visit = (element) => {
      const gap = gapAround(element);
      add(gap);
      const start = length;
      if (element.matches("input[type=submit], input[type=button]") && isSeen(element)) addPiece(element.value, element);
      for (const child of styleOf(element).display === "none" ? [] : childrenOf(element)) {
        if (child.nodeType === Node.ELEMENT_NODE) {
          if (!SILENT.has(child.localName)) visit(child);
        } else if (isSeen(child)) addPiece(child.data, element, child);
        else if (child.nodeType === Node.TEXT_NODE && !child.data.trim()) add(" ");
      }
      spans.set(element, [start, length]);
      add(gap);
    };
    visit(root);
    return { text: parts.join(""), pieces, spans };
  };

  /** A pattern for the text, whatever its spacing, and with straight or curly quotes. */
  const loosely = (text) => {
    const one = (character, place, all) => {
      const gap = place && !/^[\p{L}\d]{2}$/u.test(all[place - 1] + character) ? "[\\t\\n]*" : "";
      const quotes = ['"“”', "'‘’"].find((each) => each.includes(character));
      return gap + (quotes ? `[${quotes}]` : character.replace(/[\\^$.*+?()[\]{}|/]/, "\\$&"));
    };
    return text.normalize().trim().split(/\s+/).map((word) => [...word].map(one).join("")).join("\\s+");
  };

  /** Whether the text is part of a longer word or number, as 10 is of 10 000, and "paid" of "unpaid". */
  const isCut = ({ before, found, after }) => {
    const joins = (left = "", right = "") => LETTER.test(left) && LETTER.test(right) && !/^\p{Ll}\p{Lu}$/u.test(left + right);
    const groups = (left, right) => /(^|\D)\d{1,3}$/.test(left) && /^ \d{3}(?!\d)/.test(right);
    return (
      joins(before.at(-1), found[0]) ||
      joins(found.at(-1), after[0]) ||
      (/^\d/.test(found) && (NUMBER_BEGUN.test(before) || (before.endsWith(" ") && groups(before.slice(0, -1), ` ${found}`)))) ||
      (/^\p{Sc}/u.test(found) && /[-−]$/.test(before)) ||
      (/\d$/.test(found) && (NUMBER_GOES_ON.test(after) || groups(found, after)))
    );
  };

  const isDenied = ({ before, found }) =>
    LETTER.test(found[0]) && (DENIED.test(before) || (/\bno $/i.test(before) && /^\p{Ll}/u.test(found)));
  const areWords = (place) => !isCut(place) && !isDenied(place);
  const followsDenial = ({ before }) => DENIAL.test(before.split(/[.!?] |\n/).at(-1));
  const hasDenial = (place) => followsDenial(place) || DENIAL.test(place.after.split(/[.!?] |\n/)[0]);
  const isAlone = (place) => !place.inElement.join("").trim();
  const isName = ([before, after]) => !/\p{L}[ -]$/u.test(before) && !/^[ -]\p{L}/u.test(after);
  const isEntry = (place) => !isCut(place) && (isName(place.inElement) || isName(place.inPiece));

  const isListed = (place) => {
    const around = lineage(place.element);
    const row = around.findIndex((each) => each.matches(ROW));
    // The row of a real entry may be marked as a warning. A message is what is around the rows, or has none.
    const marked = around.slice(row + 1).filter((each) => !each.matches("html, body, main, form"));
    if (marked.some((each) => each.matches("h1, [role=alert], [role=status]") || MESSAGE.test(each.getAttribute("class") ?? ""))) return false;
    if (!isEntry(place) || followsDenial(place)) return false;
    return row >= 0 || (!/\p{L}[^\n\t]*$/u.test(place.before) && !hasDenial(place));
  };

  /** Whether the text is all of a value. A number may have a currency or a unit, and no other number beside it. */
  const isValue = (place, label) => {
    const [before, after] = label ? place.inElement : place.inScope;
    const lead = before.split(/[\n\t|·•]|:\s/).at(-1);
    const [rest] = after.split(/[\n\t|·•]| \p{L}+: /u);
    if (!areWords(place)) return false;
    if (!/^\P{L}*\d/u.test(place.value)) return !/[\p{L}\d]/u.test(lead + rest);
    return !/[\d<>≤≥+]/.test(lead + rest.split(/[(;]|[.,] /)[0]);
  };

  /** What may stand around the text. The last two are for what must be absent, and take in all that might be it. */
  const MATCHES = {
    whole: (place) => isAlone(place) && areWords(place) && !followsDenial(place), // nothing, in its element
    entry: isEntry, // no other word, so that Tea is not Green Tea
    listed: isListed, // the same, in a list and not in a message
    value: isValue, // a currency or a unit
    affirmed: (place) => areWords(place) && !hasDenial(place), // a sentence that denies nothing
    words: areWords, // other words, but no "not" just before it
    mention: (place) => !isCut(place), // any other words
    substring: () => true, // anything
  };

  const holdersOf = (root, { text: value, match, label, anyCase, isUnwanted }) => {
    // The rest of the line may be what makes "saved" untrue.
    const block = lineage(root).find((each) => gapAround(each) === "\n") ?? root;
    const { text, pieces, spans } = read(block);
    const [from, to] = spans.get(root) ?? [0, 0];
    const pattern = (label ? `${loosely(label)}[\\s:#\\p{Sc}]*` : "") + loosely(value);
    const holders = [];
    let first = 0;
    for (const { 0: found, index: start } of text.matchAll(new RegExp(pattern, anyCase ? "giu" : "gu"))) {
      const end = start + found.length;
      if (!found || start < from || end > to) continue;
      while (pieces[first].end <= start) first += 1;
      const element = lineage(pieces[first].holder).find((each) => spans.get(each)[1] >= end);
      const sides = ([left, right]) => [text.slice(Math.max(left, start - 200), start), text.slice(end, Math.min(right, end + 200))];
      const [before, after] = sides([0, text.length]);
      const inElement = sides(spans.get(element));
      const inPiece = end <= pieces[first].end ? sides([pieces[first].start, pieces[first].end]) : inElement;
      const place = { value, found, element, before, after, inElement, inPiece, inScope: sides([from, to]) };
      if (label && inElement[0].trim()) continue;
      // A row is still that row, and an error still there, under a menu that is open.
      if (MATCHES[match](place, label) && (isUnwanted || match === "entry" || !isCovered(pieces[first]))) holders.push(element);
    }
    return [...new Set(holders)];
  };

  const queryAll = (scope, selector) => {
    const query = JSON.parse(selector);
    const root = scope.nodeType === Node.ELEMENT_NODE ? scope : (scope.body ?? scope.documentElement);
    if (!root) return [];
    try {
      return query.text === null ? [root].filter(isSeen) : holdersOf(root, query);
    } finally {
      caches.forEach((each) => each.clear());
    }
  };
  return { queryAll, query: (scope, selector) => queryAll(scope, selector)[0] ?? null, isSeen, gapAround };
})()
