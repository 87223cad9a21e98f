package sluice.app.cli;

import java.util.Objects;
import picocli.CommandLine.IVersionProvider;
import sluice.actors.wire.ProtocolRange;
import sluice.cluster.Release;
import sluice.gateway.store.JobStore;

/** What {@code --version} prints. Scripts read the first line. */
public final class Version implements IVersionProvider {
    public static final Release RELEASE = new Release(
            Objects.toString(Version.class.getPackage().getImplementationVersion(), "(not packaged)"),
            ProtocolRange.CURRENT,
            JobStore.VERSION);

    @Override
    public String[] getVersion() {
        return new String[] {"sluice " + RELEASE.version(), "protocol " + RELEASE.protocol(), "store " + RELEASE.store()
        };
    }
}
