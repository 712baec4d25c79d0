// Show a transcript's tags, suggestions and ratings, with no editing.

import { Ratings } from "./ratings.js";
import { stashed } from "./stash.js";
import { linkedPlace, Transcript } from "./transcript.js";

const transcript = new Transcript({ editable: false });
const { ratings = {}, outbox } = transcript.data;
new Ratings(ratings);

const linked = transcript.segmentAt(...(linkedPlace() ?? []))?.row;
linked?.classList.add("current");
linked?.scrollIntoView({ block: "center" });

if (outbox && stashed(outbox).length) document.getElementById("unsent").hidden = false;
