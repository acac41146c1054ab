'use strict';
const report = JSON.parse(document.getElementById('report').textContent);
// As in warpcheck::event.
const READS_NOTHING = -1, READS_INITIAL = -2;

// Children that are strings become text, never markup.
function make(spec, ...children) {
  const [tag, ...classes] = spec.split('.');
  const element = document.createElement(tag || 'div');
  if (classes.length > 0) element.classList.add(...classes);
  element.append(...children.flat(Infinity).filter(child => child !== false && child !== undefined));
  return element;
}

function shape(tag, attributes, text = '') {
  const element = document.createElementNS('http://www.w3.org/2000/svg', tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.textContent = text;
  return element;
}

const baseName = path => path.slice(path.lastIndexOf('/') + 1);
const sourceLine = (file, line) => report.sources[file]?.[line - 1];
const unique = items => [...new Set(items)];

// The lines around the places, with the sites marked. `show` points at one place.
function listing(sites, places) {
  const rows = new Map();
  const element = make('', unique(places.map(place => place.file)).map(file => {
    const near = places.filter(place => place.file === file).flatMap(({line}) => [-2, -1, 0, 1, 2].map(step => line + step));
    const lines = unique(near).filter(line => sourceLine(file, line) !== undefined).sort((a, b) => a - b);
    return [make('h3', baseName(file)), make('.listing', lines.map((line, index) => {
      const here = sites.filter(site => site.file === file && site.line === line);
      const row = make(here.length ? '.marked' : '', make('span', `${line}`), make('span', sourceLine(file, line)));
      rows.set(`${file}:${line}`, row);
      const remarks = here.flatMap(site => [site.action, ...site.callers.map(caller => `called from ${baseName(caller.file)}:${caller.line}`)]);
      return [index > 0 && lines[index - 1] !== line - 1 && make('', make('span', '…')), row,
        remarks.length > 0 && make('.marked.remark', make('span', '▲'), make('span', unique(remarks).join('; ')))];
    }))];
  }));
  const show = place => rows.forEach((row, key) => row.classList.toggle('current', key === `${place.file}:${place.line}`));
  return {element, show};
}

function headline(event) {
  if (!event.location) return event.action;
  if (event.found) return `${event.location}: ${event.found} → ${event.value}`;
  return event.read_from === READS_NOTHING ? `${event.location} ← ${event.value}` : `${event.location} is ${event.value}`;
}

function caption(event) {
  const source = event.read_from >= 0 ? `saw step ${event.read_from + 1}` : event.read_from === READS_INITIAL && 'saw the initial value';
  return [event.location && event.action, event.line > 0 && `line ${event.line}`, source].filter(Boolean).join(' · ');
}

// Each location as the steps so far leave it.
function memoryAfter(events, step) {
  const locations = unique(events.map(event => event.location).filter(Boolean));
  return locations.length > 0 && make('table', make('tr', make('th', `Memory after step ${step + 1}`), make('th', 'Value')), locations.map(location => {
    const last = events.slice(0, step + 1).findLast(event => event.location === location);
    const first = events.find(event => event.location === location);
    const initial = first.read_from === READS_INITIAL ? first.found || first.value : '–';
    return make('tr', make('td', location), make('td', last ? last.value : initial));
  }));
}

function drawLinks(canvas, cards, events, step, missing) {
  const link = (from, to, shift) => {
    const [a, b] = [cards[from], cards[to]].map(card => ({left: card.offsetLeft, right: card.offsetLeft + card.offsetWidth,
      y: card.offsetTop + card.offsetHeight / 2 + shift}));
    const side = b.right <= a.left ? -1 : 1;
    const crosses = b.left >= a.right || side < 0;
    const [x1, x2] = [side > 0 ? a.right : a.left, crosses === side > 0 ? b.left : b.right];
    const back = crosses ? -side : side;
    return {d: `M${x1},${a.y} C${x1 + 26 * side},${a.y} ${x2 + 26 * back},${b.y} ${x2},${b.y}`,
      head: `${x2},${b.y} ${x2 + 8 * back},${b.y - 4} ${x2 + 8 * back},${b.y + 4}`,
      middle: {x: (x1 + x2) / 2 - (crosses ? 0 : 30), y: (a.y + b.y) / 2 + 4}};
  };
  canvas.replaceChildren();
  events.slice(0, step + 1).forEach((event, index) => {
    if (!(event.read_from >= 0) || events[event.read_from].actor === event.actor) return;
    const {d, head} = link(event.read_from, index, 6);
    canvas.append(shape('path', {d}), shape('polygon', {points: head}));
  });
  if (!missing || missing.to > step) return;
  const {d, middle} = link(missing.from, missing.to, -8);
  canvas.append(shape('path', {d, class: 'missing'}), shape('text', middle, missing.label));
}

// Threads side by side, with time running down. `missing` joins the two steps that lack an order.
function timeline(events, missing, onStep = () => {}) {
  const isWithin = (actor, block) => actor.startsWith(`${block}, `);
  const actors = unique(events.map(event => event.actor));
  const lanes = actors.filter(actor => !actors.some(other => isWithin(other, actor))).sort((a, b) => a.localeCompare(b, 'en', {numeric: true}));
  const cards = events.map((event, index) => {
    const card = make(event.is_at_fault ? '.event.fault' : '.event', make('b', `${index + 1}. ${headline(event)}`), caption(event));
    const columns = lanes.flatMap((lane, column) => lane === event.actor || isWithin(lane, event.actor) ? [column + 1] : []);
    card.style.gridArea = `${index + 2} / ${columns[0]} / auto / ${columns.at(-1) + 1}`;
    card.onclick = () => go(index);
    return card;
  });
  const canvas = shape('svg', {});
  const grid = make('.timeline', lanes.map(lane => make('.lane', lane)), cards, canvas);
  grid.style.gridTemplateColumns = `repeat(${lanes.length}, minmax(0, 1fr))`;
  const slider = Object.assign(make('input'), {type: 'range', max: events.length - 1, ariaLabel: 'Step'});
  const [back, next, position, memory] = [make('button.back', 'Back'), make('button.next', 'Next'), make('span.position'), make('.memory')];

  let step = 0;
  function go(wanted) {
    slider.value = step = Math.max(0, Math.min(events.length - 1, wanted));
    position.textContent = `step ${step + 1} of ${events.length}`;
    cards.forEach((card, index) => {
      card.classList.toggle('current', index === step);
      card.classList.toggle('future', index > step);
    });
    memory.replaceChildren(memoryAfter(events, step) || '');
    drawLinks(canvas, cards, events, step, missing);
    onStep(events[step]);
  }
  back.onclick = () => go(step - 1);
  next.onclick = () => go(step + 1);
  slider.oninput = () => go(slider.valueAsNumber);
  addEventListener('DOMContentLoaded', () => go(events.length - 1));
  addEventListener('resize', () => go(step));
  return make('', make('h3', 'Timeline'), make('.stepper', back, next, slider, position), grid, memory);
}

function missingOrder(finding, events) {
  const label = {'data-race': 'no order', 'scope-race': 'out of scope', 'atomicity-violation': 'not one step',
    'use-after-free': 'no order', 'barrier-divergence': 'different barriers'}[finding.kind];
  const faults = events.flatMap((event, index) => event.is_at_fault ? [index] : []);
  const isOneThread = finding.kind === 'atomicity-violation';
  const fits = (from, to) => from < to && events[from].location === events[to].location && (events[from].actor === events[to].actor) === isOneThread;
  const [pair] = faults.flatMap(from => faults.filter(to => fits(from, to)).map(to => ({from, to, label})));
  return label && pair;
}

function fixListing(edit) {
  const old = sourceLine(edit.file, edit.line);
  const lines = edit.text ? edit.text.split('\n') : [];
  const row = (kind, sign, text) => make(kind, make('span', sign), make('span', text));
  return [make('h3', `Fix at ${baseName(edit.file)}:${edit.line}`), make('.listing', !lines.includes(old) && row('.removed', '−', old),
    lines.map(line => line === old ? row('', '', line) : row('.added', '+', line)))];
}

function findingSection(finding) {
  // Without a witness, the sites themselves are all that is known of the execution.
  const events = finding.witness.length > 0 ? finding.witness : finding.sites.filter(site => site.actor).map(site => ({...site, is_at_fault: true}));
  const source = listing(finding.sites, [...finding.sites, ...events]);
  const facts = [['Kernel', finding.kernel], ['Memory', finding.memory], ['Seen', finding.count > 1 && `${finding.count} times`]];
  return make('section.finding', make('h2', make(`span.${finding.severity}`, `${finding.severity}[${finding.kind}]`), ` ${finding.message}`),
    finding.notes.map(note => make('p', note)),
    make('p.faint', facts.filter(([, text]) => text).map(([name, text]) => `${name}: ${text}`).join(' · ')),
    make('.columns',
      make('', source.element, finding.help && [make('h3', 'Help'), make('p', finding.help)], finding.fix.map(fixListing),
        finding.replay && [make('h3', 'Replay'), make('pre', finding.replay)]),
      events.length > 0 && timeline(events, missingOrder(finding, events), source.show)));
}

// The explorer gives each event as "WHO at WHERE: WHAT".
function exploredTimeline(texts) {
  return texts.length > 0 && timeline(texts.map(text => {
    const [, actor = 'memory', where = '', action = text] = text.match(/^(.*?) at (.*?): (.*)$/) ?? [];
    return {actor, action, line: Number(where.match(/\d+$/)?.[0])};
  }));
}

function outcomeTable(table, device) {
  return make('table.outcomes', make('tr', make('th', 'Final state'), table.models.map(model => make('th', model)), device && make('th.count', device)),
    table.rows.map(row => make('tr', make('td', row.state),
      table.models.map(model => row.allowed_by.includes(model) ? make('td', 'allowed') : make(row.count > 0 ? 'td.forbidden' : 'td.faint', 'forbidden')),
      device && make('td.count', row.count.toLocaleString('en')))));
}

function litmusSection(test) {
  const verdict = test.holds === null ? 'is not decided' : test.holds ? 'holds' : 'does not hold';
  return make('section', make('h2', `${test.name}: under ${report.model}, the condition ${verdict}`), test.gaps.map(gap => make('p.warning', gap)),
    make('pre', report.sources[test.file].join('\n')),
    make('.columns', make('', make('h3', 'Outcomes'), outcomeTable(test.table)),
      make('', test.axiom && make('p', `The axiom "${test.axiom}" forbids the state, through this cycle:`), exploredTimeline(test.events))));
}

function hardwareSections({device, toolkit, launches, reordered, rounded, unexplained, tables}) {
  return [make('section', make('h2', `Against ${device} (${toolkit})`),
    launches > 0 && make('p', `Launches: ${launches}. Cells that differ: ${reordered} by order, ${rounded} by rounding, ${unexplained} otherwise.`),
    tables.map(table => [make('h3', table.title), outcomeTable(table, device)]))];
}

const verdict = {clean: 'no findings', incomplete: 'the check is incomplete',
  findings: `${report.findings?.length} finding${report.findings?.length === 1 ? '' : 's'}`}[report.verdict] ?? 'litmus tests';
document.body.append(make('main', make('h1', `warpcheck: ${verdict}`),
  report.suppressed > 0 && make('p.faint', `${report.suppressed} suppressed`),
  [...report.gaps ?? [], ...report.notices ?? []].map(text => make('p.warning', text)),
  report.findings?.map(findingSection),
  report.outcomes?.map((outcome, index) => make('section.columns',
    make('', make('h2', `Outcome ${index + 1}`), make('pre', outcome.stdout), make('h3', 'Replay'), make('pre', outcome.replay)),
    exploredTimeline(outcome.events))),
  report.tests?.map(litmusSection),
  report.hardware && hardwareSections(report.hardware)));
