// Carry what the reader does to Python, and show the HTML that comes back. See host.py.

(() => {
  const plan = JSON.parse(document.currentScript.dataset.plan);
  const top = new URL("..", document.currentScript.src);
  const views = [...document.querySelectorAll(".mw-live")];
  const SAYS = {
    loading: "Loading Python, to make this page live",
    starting: "Starting Python",
    unloaded: "This is not live, because Python could not be loaded. Reload the page to try again.",
    unserved: "This is not live, because the page was opened as a file and not from a web server.",
    broken: "This is no longer live, because its code failed in this browser.",
  };

  // The worker is given one request at a time, which is the first of the queue.
  const queue = [];
  let worker, notice, ready, playing;

  function ask(view, action, name, value, input) {
    if (view.dataset.state === "failed") return;
    if (!view.dataset.state) open(view);
    const last = queue.length > (ready ? 1 : 0) && queue.at(-1);
    if (action === "slide" && last.input === input) queue.pop(); // only the latest value matters
    queue.push({ view, input, message: [views.indexOf(view), action, name, value] });
    if (ready && queue.length === 1) worker.postMessage(queue[0].message);
  }

  function open(view) {
    if (view.dataset.state) return;
    view.dataset.state = "loading";
    ask(view, "open", view.dataset.kind, view.dataset.code);
    if (!worker) load();
  }

  function load() {
    notice = element("div", "mw-notice");
    notice.innerHTML = '<span role="status"></span><progress value="0"></progress>';
    notice.firstChild.textContent = notice.lastChild.ariaLabel = SAYS.loading;
    document.body.append(notice);
    if (location.protocol === "file:") return giveUp(SAYS.unserved);
    try {
      worker = new Worker(new URL(plan.worker, top), { type: "module" });
    } catch {
      return giveUp(SAYS.unloaded);
    }
    worker.onerror = () => giveUp(SAYS.unloaded);
    worker.onmessage = ({ data }) => ("progress" in data ? showProgress(data.progress) : hear(data));
    worker.postMessage({ plan });
  }

  function showProgress(share) {
    notice.lastChild.value = share;
    if (share < 1) return;
    notice.firstChild.textContent = SAYS.starting;
    notice.lastChild.removeAttribute("value");
  }

  function hear(reply) {
    if (reply.error) console.error(reply.error);
    if (!ready && reply.error) return giveUp(SAYS.unloaded);
    const request = ready && queue.shift();
    ready = true;
    if (queue.length) worker.postMessage(queue[0].message); // Python works while the page paints
    if (!request) return;
    notice.remove();
    if (reply.error) return fail(request.view, SAYS.broken);
    if (request.view.dataset.state === "failed") return;
    const fresh = document.createElement("template");
    fresh.innerHTML = reply.html;
    patch(request.view.firstChild, fresh.content.firstChild);
    request.view.dataset.state = "live";
    if (playing && playing.button === request.input) reply.changed ? playOn() : stop();
  }

  function giveUp(why) {
    worker?.terminate();
    notice.remove();
    queue.length = 0;
    for (const view of views) fail(view, why);
  }

  function fail(view, why) {
    if (view.dataset.state === "failed") return;
    view.dataset.state = "failed";
    for (const input of view.querySelectorAll("[data-do]")) input.disabled = true;
    view.append(element("p", "mw-why", why));
  }

  function element(tag, className, textContent = "") {
    return Object.assign(document.createElement(tag), { className, textContent });
  }

  // Make the old element like the new. Controls stay in place, so a drag or the focus is not lost.
  function patch(old, fresh) {
    if (old.nodeName !== fresh.nodeName || !old.matches || old.matches(".mw-frame")) {
      if (old.matches || old.nodeValue !== fresh.nodeValue) old.replaceWith(fresh);
      return;
    }
    const { value, checked } = fresh;
    if (old === playing?.button || old === typing || queue.some(({ input }) => input === old)) return;
    for (const { name } of [...old.attributes]) if (!fresh.hasAttribute(name)) old.removeAttribute(name);
    for (const { name, value } of fresh.attributes) {
      if (old.getAttribute(name) !== value) old.setAttribute(name, value);
    }
    const [olds, news] = [[...old.childNodes], [...fresh.childNodes]];
    news.forEach((child, i) => (olds[i] ? patch(olds[i], child) : old.append(child)));
    for (const child of olds.slice(news.length)) child.remove();
    if (old.matches("input, select")) Object.assign(old, { value }, "checked" in old && { checked });
  }

  function play(button) {
    playing = { button, label: button.textContent };
    button.classList.add("mw-playing");
    button.firstChild.textContent = button.dataset.stop;
    step();
  }

  function step() {
    const { button } = playing;
    const view = button.closest(".mw-live");
    const { top, bottom } = view.getBoundingClientRect();
    playing.due = performance.now() + 1000 * button.dataset.every;
    if (bottom < 0 || top > innerHeight) stop();
    else ask(view, button.dataset.do, button.name, "", button);
  }

  function playOn() {
    clearTimeout(playing.timer);
    playing.timer = setTimeout(step, playing.due - performance.now());
  }

  function stop() {
    if (!playing) return;
    clearTimeout(playing.timer);
    playing.button.classList.remove("mw-playing");
    playing.button.firstChild.textContent = playing.label;
    playing = undefined;
  }

  let typing; // a box whose text must not be replaced under the reader's fingers
  const near = new IntersectionObserver(
    (entries) => entries.forEach(({ target, isIntersecting }) => isIntersecting && open(target)),
    { rootMargin: "100% 0px" },
  );
  for (const view of views) {
    const send = (input) => {
      const value = input.type === "checkbox" ? input.checked : input.value;
      ask(view, input.dataset.do, input.name, value, input);
    };
    view.addEventListener("input", ({ target }) => {
      if (target.type === "text") typing = target;
      else send(target);
    });
    view.addEventListener("change", ({ target }) => {
      typing = undefined;
      if (target.type === "text") send(target);
    });
    view.addEventListener("focusout", () => (typing = undefined));
    view.addEventListener("click", ({ target }) => {
      const button = target.closest("button[data-do]");
      if (!button) return;
      const wasPlaying = button === playing?.button;
      stop();
      if (!button.dataset.every) send(button);
      else if (!wasPlaying) play(button);
    });
    near.observe(view);
  }
})();
