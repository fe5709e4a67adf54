import { writeFileSync } from 'node:fs';
import { bundledPath } from '@coursepulse/core';
import { settingsPage } from '@coursepulse/core/settings-page';
import { migrate, Warehouse } from '@coursepulse/warehouse';
import { dictionaryPage } from '@coursepulse/warehouse/dictionary';

const warehouse = await Warehouse.open('temporary');
await migrate(warehouse);
writeFileSync(bundledPath('docs', 'dictionary.md'), await dictionaryPage(warehouse));
await warehouse.close();

writeFileSync(bundledPath('docs', 'settings.md'), settingsPage());
