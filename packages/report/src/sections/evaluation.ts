import { meters } from '../charts.js';
import { card, type Content, decimal, html, percent, whole, words } from '../markup.js';
import type { Section, View } from '../view.js';

function criterionFigure(view: View, criterion: string, value: number): Content {
  if (criterion === 'learning_progress') return view.figure(percent(value), 'attempts', 'Attempts');
  if (criterion === 'forum_confusion') return view.figure(percent(value), 'posts', 'Posts');
  if (criterion === 'other_topics')
    return view.figure(percent(value), 'sentences', 'Sentences on other topics', { has_criterion: 'no' });
  return view.figure(percent(value), 'sentences', `${words(criterion)}: sentences`, { topic: criterion });
}

export const courseScore: Section = async (view) => {
  if (!view.course) return false;
  const [row] = await view.rows<{ score: number; grade: string; criteria: Record<string, number> }>(
    "SELECT * FROM course_scores WHERE period = 'all' AND $scope",
  );
  if (!row) return false;
  const weights = await view.rows<{ criterion: string; weight: number }>(
    'SELECT * FROM criterion_weights ORDER BY weight DESC, criterion',
  );
  const bars = weights
    .filter(({ criterion }) => Object.hasOwn(row.criteria, criterion))
    .map(({ criterion }) => ({
      label: criterion === 'forum_confusion' ? 'Forum clarity' : words(criterion),
      share: row.criteria[criterion]!,
      figure: criterionFigure(view, criterion, row.criteria[criterion]!),
    }));
  return card(
    `Score ${decimal(row.score, 0)}: ${row.grade}`,
    'The fuzzy score, from 20 to 100, of these criteria. The weightiest is first, and higher is better.',
    meters(bars),
  );
};

export const advice: Section = async (view) => {
  const rows = view.course
    ? await view.rows<{ topic: string; negative_reviews: number; sentences: string[] }>(
        'SELECT * FROM course_advice WHERE $scope AND rank <= 3 ORDER BY rank',
      )
    : [];
  const items = rows.map(({ topic, negative_reviews: count, sentences }) => {
    const figure = view.figure(whole(count), 'sentences', `${words(topic)}: negative sentences`, {
      topic,
      sentiment: 'negative',
    });
    return html`<li><strong>${words(topic)}</strong>, in ${figure} ${count === 1 ? 'review' : 'reviews'}${sentences.slice(0, 2).map((text) => html`<q dir="auto">${text}</q>`)}</li>`;
  });
  return (
    items.length > 0 &&
    card(
      'What to improve',
      'The topics that draw most complaints, with the clearest of them.',
      html`<ol>${items}</ol>`,
    )
  );
};
