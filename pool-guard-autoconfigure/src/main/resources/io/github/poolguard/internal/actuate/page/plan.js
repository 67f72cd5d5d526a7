// The what-if form.
function showPlanChoices(report) {
  const select = byId('plan').elements.pool;
  const names = Object.keys(report.pools);
  if (JSON.stringify(names) !== JSON.stringify([...select.options].map(option => option.value))) {
    const chosen = select.value;
    select.replaceChildren(...names.map(name => new Option(name, name, false, name === chosen)));
  }
}

function planView(plan) {
  const {waiting, littlesLaw: law} = plan;
  return [
    el('h3', waiting.overloaded ? `A pool of ${plan.poolSize} would be overloaded: the queue grows until borrows time out.`
      : `With a pool of ${plan.poolSize}, ${percent(waiting.chance)} of borrows would wait.`),
    stats([['Demand', number(law.demand)], ['Utilisation', percent(law.utilization)], ['99% wait at most', !waiting.overloaded && duration(waiting.p99Millis / 1000)],
      ['Size that meets the target', plan.recommendedSize], ["Size by Little's Law", law.requiredSize]]),
    note(plan.note), budgetView(plan.budget),
  ];
}

// The application names each field as its API does, and the reader knows it by its label.
function mistakes(messages) {
  return [el('h3', 'Check the form'), Object.entries(messages).map(([name, message]) => {
    const field = byId('plan').elements[name];
    field.closest('details')?.setAttribute('open', '');
    return el('p', el('b', field.labels[0].firstChild.data.trim()), message.slice(name.length));
  })];
}

byId('plan').addEventListener('submit', async event => {
  event.preventDefault();
  const show = (...parts) => byId('answer').replaceChildren(...present(parts));
  if (saved) return show(note('A saved copy cannot ask the application.'));
  try {
    const answer = await ask('/plan?' + new URLSearchParams(new FormData(event.target)));
    show(answer.parameter ? mistakes(answer.messages) : planView(answer));
  } catch (failure) {
    show(el('p', el('b', 'The application did not answer.')));
  }
});
