import { serveJob } from '@coursepulse/fine-tuning';
import { device } from '@coursepulse/tensorflow';

if (process.argv.includes('--device')) console.log(`The trainer runs on ${device()}.`);
else await serveJob();
