/** The wording of the synthetic sample. `{skill}` stands for one of the course's skills. */
export interface Phrases {
  good: string[];
  bad: string[];
}

export const ASSESSMENT: Phrases = {
  good: [
    'The quizzes on {skill} were fair and really helpful.',
    'I enjoyed the weekly assignments a lot.',
    'The final project was a great way to practise {skill}.',
    'Excellent exercises, each a little harder than the last.',
    'The graded assignments are well designed and fun.',
  ],
  bad: [
    'The autograder rejects correct answers to the {skill} assignment.',
    'The quiz on {skill} is confusing and full of errors.',
    'Grading is broken, and I failed the assignment for no reason.',
    'The new assignments are badly worded and far too hard.',
    'The quizzes ask about things that were never taught.',
  ],
};

export const OTHER_TOPICS: Phrases[] = [
  {
    good: [
      'The instructor explains {skill} with wonderful patience.',
      'Our lecturer is engaging and clearly loves teaching.',
      'The professor made {skill} easy to understand.',
    ],
    bad: [
      'The instructor rushes through {skill} and mumbles.',
      'The lecturer just reads aloud, which is boring.',
    ],
  },
  {
    good: [
      'The content is well structured and goes into just enough depth.',
      'I learned a great deal about {skill}, and it is all useful.',
      'The material builds up nicely and suits beginners.',
    ],
    bad: ['The part on {skill} is shallow and outdated.', 'The content is disorganised and hard to follow.'],
  },
  {
    good: [
      'The slides and reading lists are excellent.',
      'The lecture notes on {skill} are a great reference.',
    ],
    bad: ['There are no slides or notes to download.', 'Several links in the reading list are dead.'],
  },
  {
    good: [
      'The video and sound quality are great.',
      'The mobile app works well and the captions are very good.',
    ],
    bad: ['The audio in the videos is poor and too quiet.', 'The site keeps crashing when I open a video.'],
  },
  {
    good: ['I would happily recommend this course to a friend.', 'A wonderful course, thank you!'],
    bad: ['Overall I was disappointed with this course.', 'I would not recommend it.'],
  },
];

export const TWEETS: Phrases = {
  good: [
    'Finished the {skill} week of my online course and loved it 🎉',
    'Studying {skill} from my kitchen table is great. So happy I signed up #onlinelearning',
    'Best online class so far, {skill} finally makes sense!',
  ],
  bad: [
    'Three evenings lost to a broken {skill} quiz. I hate online classes 😡',
    'So stressed by this online class, the {skill} homework is a nightmare',
  ],
};

/** A thread: the opening post, a learner's reply, and the staff's. */
export const THREADS: { good: string[][]; bad: string[][] } = {
  good: [
    [
      'Is there more practice material on {skill}?',
      'The optional set under the second video covers it.',
      'We have added two more sets. Enjoy!',
    ],
    [
      'I really enjoyed the lesson on {skill}. Thank you!',
      'Same here, the worked example was great.',
      'Thank you both, that is lovely to hear.',
    ],
    [
      'When is the {skill} assignment due?',
      'The calendar says Sunday at midnight.',
      'That is right, Sunday at 23:59 UTC.',
    ],
  ],
  bad: [
    [
      'The grader marks my {skill} answer wrong every time. This is so frustrating!',
      'Same problem here, and it is really unfair.',
      'We are looking into the grader.',
    ],
    [
      'I am completely lost on {skill} and very disappointed that nobody replies.',
      'I am stuck too, the instructions make no sense.',
      'We will post a worked example this week.',
    ],
  ],
};
