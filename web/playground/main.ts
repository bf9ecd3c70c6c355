import 'tickless/elements';
import './panels/banner.ts';
import './panels/experiment.ts';
import './panels/gallery.ts';
import './panels/logs.ts';
import './panels/results.ts';
import './panels/toolbar.ts';
import './what-if/panel.ts';
import { acceptDroppedFiles } from './import-files.ts';
import { connectEditor, connectViews } from './layout.ts';
import { startRouting } from './url-routing.ts';

connectViews();
connectEditor();
acceptDroppedFiles();
startRouting();
