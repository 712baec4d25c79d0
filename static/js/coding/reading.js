// Show a transcript's tags and suggestions, with no editing.

import { Transcript } from "./transcript.js";

new Transcript({ editable: false });
