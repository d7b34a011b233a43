// Lists the page's elements with their roles and accessible names. Playwright has the last word on both:
// each locator that is made from this list is tried on the page before it is used.
(root, { selectors, limit }, { isSeen, gapAround }) => {
  const ROLES = {
    article: "article", aside: "complementary", button: "button", caption: "caption", dd: "definition",
    details: "group", dialog: "dialog", dt: "term", fieldset: "group", li: "listitem", main: "main", menu: "list",
    nav: "navigation", ol: "list", option: "option", output: "status", p: "paragraph", progress: "progressbar",
    search: "search", table: "table", td: "cell", textarea: "textbox", tr: "row", ul: "list", img: "img",
  };
  const INPUTS = {
    button: "button", checkbox: "checkbox", file: "button", hidden: "", image: "button", number: "spinbutton",
    radio: "radio", range: "slider", reset: "button", search: "searchbox", submit: "button",
  };
  const NAMED_BY_CONTENT = /^(button|cell|checkbox|columnheader|gridcell|heading|link|menuitem\w*|option|radio|rowheader|switch|tab|tooltip|treeitem)$/;
  const ATTRIBUTES = /^(id|class|name|type|placeholder|title|href|alt|action|value|for|required|readonly|multiple|contenteditable|draggable|target|data-testid|aria-.*)$/;
  const UNSEEN = new Set(["script", "style", "noscript", "template", "head"]);
  const tidy = (text) => (text || "").replace(/[\u200b\u00ad]/g, "").replace(/\s+/g, " ").trim();
  const childrenOf = (node) => [...node.childNodes, ...(node.shadowRoot?.childNodes ?? [])];

  const roleOf = (element) => {
    const tag = element.localName;
    const given = element.getAttribute("role")?.trim().split(" ")[0];
    if (given) return given;
    if (/^h[1-6]$/.test(tag)) return "heading";
    if (tag === "a") return element.hasAttribute("href") ? "link" : "";
    if (tag === "input") return element.list ? "combobox" : (INPUTS[element.type] ?? "textbox");
    if (tag === "select") return element.multiple || element.size > 1 ? "listbox" : "combobox";
    if (tag === "th") return element.scope === "row" || element.parentElement.querySelector("td") ? "rowheader" : "columnheader";
    if (tag === "header" || tag === "footer") {
      return element.parentElement.closest("article,aside,main,nav,section") ? "" : { header: "banner", footer: "contentinfo" }[tag];
    }
    if (element.matches("[aria-label],[aria-labelledby]")) return { form: "form", section: "region" }[tag] ?? ROLES[tag] ?? "";
    return ROLES[tag] ?? "";
  };

  const generated = (element, where) => {
    const content = getComputedStyle(element, where).content;
    return /^".*"$/.test(content) ? content.slice(1, -1) : "";
  };

  const spoken = (element, control) => {
    const parts = childrenOf(element).map((child) => {
      if (child.nodeType === Node.TEXT_NODE) return child.data;
      if (child.nodeType !== Node.ELEMENT_NODE || child === control || UNSEEN.has(child.localName)) return "";
      const { display } = getComputedStyle(child);
      if (display === "none" || child.ariaHidden === "true") return "";
      const text = child.ariaLabel || child.getAttribute("alt") || spoken(child, control);
      return display === "inline" && child.localName !== "br" ? text : ` ${text} `;
    });
    return generated(element, "::before") + parts.join("") + generated(element, "::after");
  };

  const labelOf = (element) => {
    const ids = element.getAttribute("aria-labelledby")?.split(/\s+/) ?? [];
    const named = ids.map((id) => element.getRootNode().getElementById(id)).filter(Boolean);
    const text = (labels) => tidy(labels.map((label) => spoken(label, element)).join(" "));
    return text(named) || tidy(element.ariaLabel) || text([...(element.labels ?? [])]);
  };

  const nameOf = (element, role, label) => {
    const isButton = element.localName === "input" && /^(button|submit|reset)$/.test(element.type);
    const caption = element.querySelector(":scope > legend, :scope > caption");
    return tidy(
      label ||
        (isButton && (element.value || { submit: "Submit", reset: "Reset" }[element.type])) ||
        element.getAttribute("alt") ||
        (caption && spoken(caption)) ||
        ((NAMED_BY_CONTENT.test(role) || element.localName === "summary") && tidy(spoken(element))) ||
        element.getAttribute("title") ||
        element.getAttribute("placeholder"),
    );
  };

  const matches = (element, selector) => {
    try {
      return element.matches(selector);
    } catch {
      return false;
    }
  };

  const elements = [];
  const visit = (element, parent, isAnnounced) => {
    const index = elements.length;
    const style = getComputedStyle(element);
    const box = element.getBoundingClientRect();
    const role = roleOf(element);
    const label = labelOf(element);
    const isRendered = style.display === "contents" || element.localName === "option" || element.checkVisibility();
    isAnnounced &&= isRendered && element.ariaHidden !== "true";
    const record = {
      parent,
      tag: element.localName,
      role,
      label,
      name: nameOf(element, role, label),
      attributes: Object.fromEntries([...element.attributes].filter((each) => ATTRIBUTES.test(each.name)).map((each) => [each.name, each.value])),
      visible: isRendered && style.visibility === "visible" && box.width > 0 && box.height > 0,
      seen: isRendered && isSeen(element),
      shows_own_text: isRendered && childrenOf(element).some((each) => each.nodeType === Node.TEXT_NODE && isSeen(each)),
      gap: gapAround(element),
      announced: isAnnounced && style.visibility === "visible",
      value: typeof element.value === "string" ? element.value : "",
      checked: element.checked === true || element.selected === true || element.ariaChecked === "true",
      disabled: element.matches(":disabled") || element.ariaDisabled === "true",
      focused: element.getRootNode().activeElement === element && element.localName !== "body",
      styles: { color: style.color, "background-color": style.backgroundColor, "text-decoration-line": style.textDecorationLine, "text-transform": style.textTransform, "font-weight": style.fontWeight, cursor: style.cursor },
      selectors: selectors.filter((selector) => matches(element, selector)),
      parts: [],
    };
    elements.push(record);
    for (const child of childrenOf(element)) {
      if (child.nodeType === Node.TEXT_NODE) record.parts.push(child.data);
      else if (child.nodeType === Node.ELEMENT_NODE && !UNSEEN.has(child.localName) && elements.length <= limit) {
        record.parts.push(visit(child, index, isAnnounced));
      }
    }
    return index;
  };
  visit(root.ownerDocument.body ?? root, -1, true);
  return JSON.stringify({ url: location.href, title: tidy(document.title), elements });
}
