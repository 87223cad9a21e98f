package sluice.dashboard;

import java.util.List;
import java.util.Optional;

/** A gateway's jobs. Any thread may call it. */
public interface JobSource {
    /** Every job whose result has not expired. */
    List<Job> all();

    Optional<Job> find(String id);

    /** Stops a job for all its callers. It blocks until that is stored. */
    void cancel(String id);

    /** How many sealing requests are checked at once. */
    int checkThreads();

    /** The gateway's own metrics in Prometheus's text format, given how many provers answer. */
    String metrics(int provers);
}
