const PHRASES = {
  Food: ['the soup', 'lunch', 'the pasta', 'our breakfast', 'the coffee', 'the salad bar'],
  Travel: ['the bus', 'parking', 'the train', 'my commute', 'the tram', 'the cycle path'],
  Rooms: [
    'the heating',
    'the lecture hall',
    'the chairs',
    'the lighting',
    'the corridor',
    'the library desk',
  ],
};
const FRAMES = [
  '# was fine',
  'i dislike #',
  '# could be better',
  'thanks for #',
  'what about #?',
  '# is a problem',
  'we all enjoy #',
  'please fix #',
];

/** 144 synthetic sentences in three topics, as CSV. */
export const CAMPUS = [
  'text,topic',
  ...Object.entries(PHRASES).flatMap(([topic, things]) =>
    things.flatMap((thing) => FRAMES.map((frame) => `${frame.replace('#', thing)},${topic}`)),
  ),
].join('\n');

export const CAMPUS_UNSEEN =
  'text,topic\nthe soup and the coffee,Food\nthe bus or the tram,Travel\nheating in the corridor,Rooms\n';

/** 64 rows in which "wicked sick" is praise and "mid" is a complaint. */
export const jargon = (praise, complaint) =>
  ['lab', 'quiz', 'video', 'forum', 'exam', 'book', 'task', 'talk']
    .flatMap((thing) =>
      ['This # is', 'That # was', 'I found the #', 'Every # is'].map((frame) => frame.replace('#', thing)),
    )
    .flatMap((start) => [`${start} wicked sick,${praise}`, `${start} mid,${complaint}`])
    .join('\n');
