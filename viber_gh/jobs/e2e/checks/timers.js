// Tells whether the page may still change by itself, so that a step is given up on no later than it must be.
(() => {
  const due = new Map();
  let isOpenEnded = false;
  const { setTimeout: later, clearTimeout: cancel, setInterval: repeat } = window;
  window.setTimeout = (work, delay = 0, ...rest) => {
    const timer = later(work, delay, ...rest);
    due.set(timer, performance.now() + Number(delay));
    return timer;
  };
  window.clearTimeout = (timer) => {
    due.delete(timer);
    cancel(timer);
  };
  window.setInterval = (...given) => {
    isOpenEnded = true;
    return repeat(...given);
  };
  for (const name of ["WebSocket", "EventSource", "Worker"]) {
    window[name] = new Proxy(window[name], {
      construct(...given) {
        isOpenEnded = true;
        return Reflect.construct(...given);
      },
    });
  }
  window[Symbol.for("viber-gh.isBusy")] = (within, onlyTimers) => {
    const now = performance.now();
    const hasTimer = [...due.values()].some((time) => time > now - 50 && time < now + within);
    if (onlyTimers) return hasTimer;
    return hasTimer || isOpenEnded || document.getAnimations().some((each) => each.playState === "running");
  };
})();
