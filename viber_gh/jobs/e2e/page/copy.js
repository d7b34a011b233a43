// Copies a page without its scripts, and changes the copy, so that a check can be seen to fail on it.
(() => {
  const LEFT_OUT = new Set(["script", "noscript", "template", "meta", "base", "object", "embed"]);
  const MEDIA = new Set(["img", "iframe", "frame", "video", "audio", "source"]);
  const OTHER = "▒▒▒";

  const rulesOf = (sheet) => {
    const rules = [...sheet.cssRules].map((rule) => (rule.styleSheet ? rulesOf(rule.styleSheet) : rule.cssText)).join("\n");
    return sheet.media.mediaText ? `@media ${sheet.media.mediaText} {${rules}}` : rules;
  };
  const styleNode = (sheet) => {
    try {
      return { tag: "style", children: [sheet.disabled ? "" : rulesOf(sheet)] };
    } catch {
      // Another host's rules cannot be read, so the copy loads them itself.
      return sheet.href ? { tag: "link", attributes: [["rel", "stylesheet"], ["href", sheet.href]] } : "";
    }
  };
  const contentOf = (node) => [...[...node.childNodes].map(captured), ...(node.adoptedStyleSheets ?? []).map(styleNode)];

  const captured = (node) => {
    if (node.nodeType === Node.TEXT_NODE) return node.data;
    if (node.nodeType !== Node.ELEMENT_NODE || LEFT_OUT.has(node.localName)) return "";
    if (node.matches("style, link")) return node.sheet ? styleNode(node.sheet) : "";
    const isMedia = MEDIA.has(node.localName);
    const isKept = ({ name }) => !/^(on|autofocus$)/.test(name) && !(isMedia && /^(src|poster)/.test(name));
    return {
      tag: node.localName,
      namespace: node.namespaceURI,
      attributes: [...node.attributes].filter(isKept).map((each) => [each.name, each.value]),
      children: contentOf(node),
      shadow: node.shadowRoot && contentOf(node.shadowRoot),
      size: isMedia ? [node.offsetWidth, node.offsetHeight] : null,
      value: node.matches("textarea, input:not([type=file])") ? node.value : null,
      isOn: node.checked === true || node.selected === true,
      isModal: node.matches("dialog:modal"),
      isFocused: node.getRootNode().activeElement === node,
      scroll: [node.scrollLeft, node.scrollTop],
    };
  };

  const capture = (root) => {
    const box = [...document.querySelectorAll(":hover")].at(-1)?.getBoundingClientRect();
    const tree = captured(root);
    tree.children.push(...document.adoptedStyleSheets.map(styleNode));
    return JSON.stringify({ tree, mouse: box ? [box.x + box.width / 2, box.y + box.height / 2] : null });
  };

  const built = (record, afterwards) => {
    if (typeof record === "string") return record;
    const element = document.createElementNS(record.namespace ?? "http://www.w3.org/1999/xhtml", record.tag);
    for (const [name, value] of record.attributes ?? []) {
      if (/^[\w-]+$/.test(name) && !(record.isModal && name === "open")) element.setAttribute(name, value);
    }
    element.append(...(record.children ?? []).map((each) => built(each, afterwards)));
    if (record.shadow) element.attachShadow({ mode: "open" }).append(...record.shadow.map((each) => built(each, afterwards)));
    if (record.size) element.style.cssText += `;width:${record.size[0]}px;height:${record.size[1]}px`;
    afterwards.push(() => {
      if (record.value !== null && record.value !== undefined && element.value !== record.value) element.value = record.value;
      if (element.matches("option")) element.selected = record.isOn;
      else if (element.matches("input")) element.checked = record.isOn;
      if (record.isModal) element.showModal();
      if (record.isFocused) window.focused = element;
      if (record.scroll?.some(Boolean)) element.scrollTo(...record.scroll);
    });
    return element;
  };

  /** Builds the copy that was last given, anew. Returns where the mouse is. */
  const rebuild = async (captured) => {
    window.original = captured ? JSON.parse(captured) : window.original;
    const afterwards = [];
    window.focused = null;
    document.documentElement.replaceWith(built(window.original.tree, afterwards));
    const sheets = [...document.querySelectorAll("link")];
    await Promise.all(sheets.map((link) => new Promise((done) => { link.onload = link.onerror = done; setTimeout(done, 3000); })));
    document.documentElement.append(built({ tag: "style", children: ["* { transition: none !important; animation-duration: 0s !important }"] }, []));
    afterwards.forEach((each) => each());
    window.focused?.focus({ preventScroll: true });
    return window.original.mouse;
  };

  const write = (element, text) => {
    if (element.matches("input, textarea")) element.value = text;
    else (element.shadowRoot ?? element).replaceChildren(text);
  };
  const made = ({ tag, attributes, text }) => {
    const element = built({ tag, attributes, children: [text] }, []);
    element.style.cssText = "display: block; visibility: visible; color: #123; min-width: 9px; min-height: 9px";
    return element;
  };

  const CHANGES = {
    remove: (element) => element.remove(),
    write: (element, text = OTHER) => write(element, text),
    toggle: (element, name) => {
      if (name in element) element[name] = !element[name];
      else element.setAttribute(`aria-${name}`, element.getAttribute(`aria-${name}`) !== "true");
      if (name === "disabled" && !element.disabled) element.removeAttribute("aria-disabled");
    },
    toggleFocus: (element) => (element.matches(":focus") ? element.blur() : element.focus()),
    toggleClass: (element, name) => element.classList.toggle(name),
    attribute: (element, name, text = OTHER) => element.setAttribute(name, text),
    style: (element, name, value) => {
      const now = getComputedStyle(element).getPropertyValue(name);
      for (const each of value ? [value] : ["none", "initial", "rgb(1, 2, 3)", "123px", "123", "underline", "inherit"]) {
        element.style.setProperty(name, each, "important");
        if (getComputedStyle(element).getPropertyValue(name) !== now) return;
      }
    },
    move: (element) => (element.style.cssText += ";position: absolute !important; left: 9000px !important; top: 90000px !important"),
    reveal: (element) => {
      for (let each = element; each; each = each.parentElement) {
        each.hidden = false;
        each.style.cssText += ";display: block !important; visibility: visible !important; opacity: 1 !important";
        each.style.cssText += ";position: static !important; overflow: visible !important; min-width: 9px; min-height: 9px";
        if (each.matches("dialog, details")) each.open = true;
      }
    },
    append: (element, nested) => nested.reduce((parent, each) => parent.appendChild(made(each)), element),
  };

  /** Changes the first of the elements. `swap` exchanges its text with the last one's. */
  const change = (elements, [name, ...given]) => {
    if (name === "swap") {
      const [first, last] = [elements[0].textContent, elements.at(-1).textContent];
      write(elements[0], last);
      write(elements.at(-1), first);
    } else if (elements.length) CHANGES[name](elements[0], ...given);
  };

  return { capture, rebuild, change };
})()
