import { detectLanguage } from './language.js';

test.each([
  ['Good intro', 'en'],
  ['Kinda slow start', 'en'],
  ['marvellous', 'en'],
  ['Quiz 3 deadline?', 'en'],
  ['Las tareas son demasiado largas y nadie contesta en el foro', 'es'],
  ['Die Übungen waren viel zu schwer für Anfänger', 'de'],
  ['Muy buen curso', 'es'],
  ['这门课程非常好，老师讲得很清楚', 'zh'],
  ['Очень полезный курс по Python', 'ru'],
  ['10/10 👍', 'und'],
  ['https://example.org/page @user', 'und'],
  ['', 'und'],
])('%j is %s', (text, language) => expect(detectLanguage(text)).toBe(language));

test("a doubtful sentence takes its review's language, and a clear one does not", () => {
  expect(detectLanguage('Excelente.', 'es')).toBe('es');
  expect(detectLanguage('Thank you for the lectures.', 'es')).toBe('en');
});
