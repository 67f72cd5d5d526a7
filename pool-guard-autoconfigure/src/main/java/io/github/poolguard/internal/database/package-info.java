/** What differs between vendors, behind {@link io.github.poolguard.internal.database.DatabaseKind}. */
@NullMarked
package io.github.poolguard.internal.database;

import org.jspecify.annotations.NullMarked;
