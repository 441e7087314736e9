// Each module listens on the document, so its behaviour survives a page being drawn again.
import "./actions.js";
import "./assist.js";
import "./collection.js";
import "./editor.js";
import "./other-tabs.js";
import "./pictures.js";
import "./quit.js";
import "./selection.js";
import "./sounds.js";
import "./uploads.js";
import { announceDrawn } from "./page.js";

// The token is in a cookie by now, and should not be copied along with the address.
const address = new URL(location);
address.searchParams.delete("token");
history.replaceState(null, "", address);

announceDrawn();
