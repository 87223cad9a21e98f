package sluice.app.params;

import java.io.IOException;
import java.nio.file.Path;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import sluice.app.cli.RequestOptions;
import sluice.app.config.Settings;
import sluice.filecoin.OfficialFile;
import sluice.groth16.SluiceException;
import sluice.params.Inventory;
import sluice.params.fetch.Download;

@Command(name = "fetch", description = "Downloads the official files that are missing or wrong. It can be resumed.")
final class FetchCommand extends FolderCommand {
    @Option(
            names = "--gateway",
            paramLabel = "URL",
            description = "Where files are found by CID (default: IPFS_GATEWAY, or else the one that Lotus uses).")
    void gateway(String url) {
        options.override("--gateway", "params.gateway", url);
    }

    @Override
    void run(Inventory inventory, Settings settings) throws IOException {
        if (selection.isEmpty()) {
            throw misuse("say what to fetch, with --sector-size or --circuit");
        }
        inventory.folder().anyGeneratedFile().ifPresent(generated -> {
            throw new SluiceException("official files must not go among test parameters such as " + generated
                    + ": name another folder with --dir");
        });
        Path folder = inventory.folder().path();
        try (var download = new Download(settings.params().gateway(), inventory.digests(), progress())) {
            if (!Download.prepareFolder(folder)) {
                progress()
                        .say("only root can write " + folder + ": if Curio runs as another user, run: chown -R USER: "
                                + RequestOptions.quoted(folder.toString()));
            }
            for (OfficialFile file : selection.files()) {
                if (inventory.check(file, false, progress()) != Inventory.State.OFFICIAL) {
                    download.fetch(file, folder);
                }
            }
        }
        print(inventory, selection.files());
    }
}
