// Starts `cobsmith lsp` for CAOS files. The server does all the rest.

const { workspace } = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

let client;

exports.activate = () => {
  const settings = workspace.getConfiguration("cobsmith");
  const server = { command: settings.get("path"), args: ["lsp", ...settings.get("arguments")] };
  const documentSelector = ["file", "untitled"].map((scheme) => ({ scheme, language: "caos" }));
  client = new LanguageClient("cobsmith", "cobsmith", server, { documentSelector });
  return client.start();
};

exports.deactivate = () => client?.stop();
