package io.github.poolguard.internal.jdbc;

import java.io.InputStream;
import java.io.Reader;
import java.math.BigDecimal;
import java.net.URL;
import java.sql.Array;
import java.sql.Blob;
import java.sql.CallableStatement;
import java.sql.Clob;
import java.sql.Date;
import java.sql.NClob;
import java.sql.Ref;
import java.sql.RowId;
import java.sql.SQLException;
import java.sql.SQLType;
import java.sql.SQLXML;
import java.sql.Time;
import java.sql.Timestamp;
import java.util.Calendar;
import java.util.Map;

/** Adds the methods of a stored-procedure call, none of which needs bookkeeping. */
final class TrackedCallableStatement extends TrackedPreparedStatement<CallableStatement> implements CallableStatement {

    TrackedCallableStatement(CallableStatement delegate, TrackedConnection connection, String sql) {
        super(delegate, connection, sql);
    }

    @Override
    public void registerOutParameter(int parameter, int sqlType) throws SQLException {
        delegate.registerOutParameter(parameter, sqlType);
    }

    @Override
    public void registerOutParameter(int parameter, int sqlType, int scale) throws SQLException {
        delegate.registerOutParameter(parameter, sqlType, scale);
    }

    @Override
    public boolean wasNull() throws SQLException {
        return delegate.wasNull();
    }

    @Override
    public String getString(int parameter) throws SQLException {
        return delegate.getString(parameter);
    }

    @Override
    public boolean getBoolean(int parameter) throws SQLException {
        return delegate.getBoolean(parameter);
    }

    @Override
    public byte getByte(int parameter) throws SQLException {
        return delegate.getByte(parameter);
    }

    @Override
    public short getShort(int parameter) throws SQLException {
        return delegate.getShort(parameter);
    }

    @Override
    public int getInt(int parameter) throws SQLException {
        return delegate.getInt(parameter);
    }

    @Override
    public long getLong(int parameter) throws SQLException {
        return delegate.getLong(parameter);
    }

    @Override
    public float getFloat(int parameter) throws SQLException {
        return delegate.getFloat(parameter);
    }

    @Override
    public double getDouble(int parameter) throws SQLException {
        return delegate.getDouble(parameter);
    }

    @Deprecated
    @Override
    public BigDecimal getBigDecimal(int parameter, int scale) throws SQLException {
        return delegate.getBigDecimal(parameter, scale);
    }

    @Override
    public byte[] getBytes(int parameter) throws SQLException {
        return delegate.getBytes(parameter);
    }

    @Override
    public Date getDate(int parameter) throws SQLException {
        return delegate.getDate(parameter);
    }

    @Override
    public Time getTime(int parameter) throws SQLException {
        return delegate.getTime(parameter);
    }

    @Override
    public Timestamp getTimestamp(int parameter) throws SQLException {
        return delegate.getTimestamp(parameter);
    }

    @Override
    public Object getObject(int parameter) throws SQLException {
        return delegate.getObject(parameter);
    }

    @Override
    public BigDecimal getBigDecimal(int parameter) throws SQLException {
        return delegate.getBigDecimal(parameter);
    }

    @Override
    public Object getObject(int parameter, Map<String, Class<?>> types) throws SQLException {
        return delegate.getObject(parameter, types);
    }

    @Override
    public Ref getRef(int parameter) throws SQLException {
        return delegate.getRef(parameter);
    }

    @Override
    public Blob getBlob(int parameter) throws SQLException {
        return delegate.getBlob(parameter);
    }

    @Override
    public Clob getClob(int parameter) throws SQLException {
        return delegate.getClob(parameter);
    }

    @Override
    public Array getArray(int parameter) throws SQLException {
        return delegate.getArray(parameter);
    }

    @Override
    public Date getDate(int parameter, Calendar calendar) throws SQLException {
        return delegate.getDate(parameter, calendar);
    }

    @Override
    public Time getTime(int parameter, Calendar calendar) throws SQLException {
        return delegate.getTime(parameter, calendar);
    }

    @Override
    public Timestamp getTimestamp(int parameter, Calendar calendar) throws SQLException {
        return delegate.getTimestamp(parameter, calendar);
    }

    @Override
    public void registerOutParameter(int parameter, int sqlType, String typeName) throws SQLException {
        delegate.registerOutParameter(parameter, sqlType, typeName);
    }

    @Override
    public void registerOutParameter(String parameter, int sqlType) throws SQLException {
        delegate.registerOutParameter(parameter, sqlType);
    }

    @Override
    public void registerOutParameter(String parameter, int sqlType, int scale) throws SQLException {
        delegate.registerOutParameter(parameter, sqlType, scale);
    }

    @Override
    public void registerOutParameter(String parameter, int sqlType, String typeName) throws SQLException {
        delegate.registerOutParameter(parameter, sqlType, typeName);
    }

    @Override
    public URL getURL(int parameter) throws SQLException {
        return delegate.getURL(parameter);
    }

    @Override
    public void setURL(String parameter, URL value) throws SQLException {
        delegate.setURL(parameter, value);
    }

    @Override
    public void setNull(String parameter, int sqlType) throws SQLException {
        delegate.setNull(parameter, sqlType);
    }

    @Override
    public void setBoolean(String parameter, boolean value) throws SQLException {
        delegate.setBoolean(parameter, value);
    }

    @Override
    public void setByte(String parameter, byte value) throws SQLException {
        delegate.setByte(parameter, value);
    }

    @Override
    public void setShort(String parameter, short value) throws SQLException {
        delegate.setShort(parameter, value);
    }

    @Override
    public void setInt(String parameter, int value) throws SQLException {
        delegate.setInt(parameter, value);
    }

    @Override
    public void setLong(String parameter, long value) throws SQLException {
        delegate.setLong(parameter, value);
    }

    @Override
    public void setFloat(String parameter, float value) throws SQLException {
        delegate.setFloat(parameter, value);
    }

    @Override
    public void setDouble(String parameter, double value) throws SQLException {
        delegate.setDouble(parameter, value);
    }

    @Override
    public void setBigDecimal(String parameter, BigDecimal value) throws SQLException {
        delegate.setBigDecimal(parameter, value);
    }

    @Override
    public void setString(String parameter, String value) throws SQLException {
        delegate.setString(parameter, value);
    }

    @Override
    public void setBytes(String parameter, byte[] value) throws SQLException {
        delegate.setBytes(parameter, value);
    }

    @Override
    public void setDate(String parameter, Date value) throws SQLException {
        delegate.setDate(parameter, value);
    }

    @Override
    public void setTime(String parameter, Time value) throws SQLException {
        delegate.setTime(parameter, value);
    }

    @Override
    public void setTimestamp(String parameter, Timestamp value) throws SQLException {
        delegate.setTimestamp(parameter, value);
    }

    @Override
    public void setAsciiStream(String parameter, InputStream value, int length) throws SQLException {
        delegate.setAsciiStream(parameter, value, length);
    }

    @Override
    public void setBinaryStream(String parameter, InputStream value, int length) throws SQLException {
        delegate.setBinaryStream(parameter, value, length);
    }

    @Override
    public void setObject(String parameter, Object value, int sqlType, int scale) throws SQLException {
        delegate.setObject(parameter, value, sqlType, scale);
    }

    @Override
    public void setObject(String parameter, Object value, int sqlType) throws SQLException {
        delegate.setObject(parameter, value, sqlType);
    }

    @Override
    public void setObject(String parameter, Object value) throws SQLException {
        delegate.setObject(parameter, value);
    }

    @Override
    public void setCharacterStream(String parameter, Reader value, int length) throws SQLException {
        delegate.setCharacterStream(parameter, value, length);
    }

    @Override
    public void setDate(String parameter, Date value, Calendar calendar) throws SQLException {
        delegate.setDate(parameter, value, calendar);
    }

    @Override
    public void setTime(String parameter, Time value, Calendar calendar) throws SQLException {
        delegate.setTime(parameter, value, calendar);
    }

    @Override
    public void setTimestamp(String parameter, Timestamp value, Calendar calendar) throws SQLException {
        delegate.setTimestamp(parameter, value, calendar);
    }

    @Override
    public void setNull(String parameter, int sqlType, String typeName) throws SQLException {
        delegate.setNull(parameter, sqlType, typeName);
    }

    @Override
    public String getString(String parameter) throws SQLException {
        return delegate.getString(parameter);
    }

    @Override
    public boolean getBoolean(String parameter) throws SQLException {
        return delegate.getBoolean(parameter);
    }

    @Override
    public byte getByte(String parameter) throws SQLException {
        return delegate.getByte(parameter);
    }

    @Override
    public short getShort(String parameter) throws SQLException {
        return delegate.getShort(parameter);
    }

    @Override
    public int getInt(String parameter) throws SQLException {
        return delegate.getInt(parameter);
    }

    @Override
    public long getLong(String parameter) throws SQLException {
        return delegate.getLong(parameter);
    }

    @Override
    public float getFloat(String parameter) throws SQLException {
        return delegate.getFloat(parameter);
    }

    @Override
    public double getDouble(String parameter) throws SQLException {
        return delegate.getDouble(parameter);
    }

    @Override
    public byte[] getBytes(String parameter) throws SQLException {
        return delegate.getBytes(parameter);
    }

    @Override
    public Date getDate(String parameter) throws SQLException {
        return delegate.getDate(parameter);
    }

    @Override
    public Time getTime(String parameter) throws SQLException {
        return delegate.getTime(parameter);
    }

    @Override
    public Timestamp getTimestamp(String parameter) throws SQLException {
        return delegate.getTimestamp(parameter);
    }

    @Override
    public Object getObject(String parameter) throws SQLException {
        return delegate.getObject(parameter);
    }

    @Override
    public BigDecimal getBigDecimal(String parameter) throws SQLException {
        return delegate.getBigDecimal(parameter);
    }

    @Override
    public Object getObject(String parameter, Map<String, Class<?>> types) throws SQLException {
        return delegate.getObject(parameter, types);
    }

    @Override
    public Ref getRef(String parameter) throws SQLException {
        return delegate.getRef(parameter);
    }

    @Override
    public Blob getBlob(String parameter) throws SQLException {
        return delegate.getBlob(parameter);
    }

    @Override
    public Clob getClob(String parameter) throws SQLException {
        return delegate.getClob(parameter);
    }

    @Override
    public Array getArray(String parameter) throws SQLException {
        return delegate.getArray(parameter);
    }

    @Override
    public Date getDate(String parameter, Calendar calendar) throws SQLException {
        return delegate.getDate(parameter, calendar);
    }

    @Override
    public Time getTime(String parameter, Calendar calendar) throws SQLException {
        return delegate.getTime(parameter, calendar);
    }

    @Override
    public Timestamp getTimestamp(String parameter, Calendar calendar) throws SQLException {
        return delegate.getTimestamp(parameter, calendar);
    }

    @Override
    public URL getURL(String parameter) throws SQLException {
        return delegate.getURL(parameter);
    }

    @Override
    public RowId getRowId(int parameter) throws SQLException {
        return delegate.getRowId(parameter);
    }

    @Override
    public RowId getRowId(String parameter) throws SQLException {
        return delegate.getRowId(parameter);
    }

    @Override
    public void setRowId(String parameter, RowId value) throws SQLException {
        delegate.setRowId(parameter, value);
    }

    @Override
    public void setNString(String parameter, String value) throws SQLException {
        delegate.setNString(parameter, value);
    }

    @Override
    public void setNCharacterStream(String parameter, Reader value, long length) throws SQLException {
        delegate.setNCharacterStream(parameter, value, length);
    }

    @Override
    public void setNClob(String parameter, NClob value) throws SQLException {
        delegate.setNClob(parameter, value);
    }

    @Override
    public void setClob(String parameter, Reader value, long length) throws SQLException {
        delegate.setClob(parameter, value, length);
    }

    @Override
    public void setBlob(String parameter, InputStream value, long length) throws SQLException {
        delegate.setBlob(parameter, value, length);
    }

    @Override
    public void setNClob(String parameter, Reader value, long length) throws SQLException {
        delegate.setNClob(parameter, value, length);
    }

    @Override
    public NClob getNClob(int parameter) throws SQLException {
        return delegate.getNClob(parameter);
    }

    @Override
    public NClob getNClob(String parameter) throws SQLException {
        return delegate.getNClob(parameter);
    }

    @Override
    public void setSQLXML(String parameter, SQLXML value) throws SQLException {
        delegate.setSQLXML(parameter, value);
    }

    @Override
    public SQLXML getSQLXML(int parameter) throws SQLException {
        return delegate.getSQLXML(parameter);
    }

    @Override
    public SQLXML getSQLXML(String parameter) throws SQLException {
        return delegate.getSQLXML(parameter);
    }

    @Override
    public String getNString(int parameter) throws SQLException {
        return delegate.getNString(parameter);
    }

    @Override
    public String getNString(String parameter) throws SQLException {
        return delegate.getNString(parameter);
    }

    @Override
    public Reader getNCharacterStream(int parameter) throws SQLException {
        return delegate.getNCharacterStream(parameter);
    }

    @Override
    public Reader getNCharacterStream(String parameter) throws SQLException {
        return delegate.getNCharacterStream(parameter);
    }

    @Override
    public Reader getCharacterStream(int parameter) throws SQLException {
        return delegate.getCharacterStream(parameter);
    }

    @Override
    public Reader getCharacterStream(String parameter) throws SQLException {
        return delegate.getCharacterStream(parameter);
    }

    @Override
    public void setBlob(String parameter, Blob value) throws SQLException {
        delegate.setBlob(parameter, value);
    }

    @Override
    public void setClob(String parameter, Clob value) throws SQLException {
        delegate.setClob(parameter, value);
    }

    @Override
    public void setAsciiStream(String parameter, InputStream value, long length) throws SQLException {
        delegate.setAsciiStream(parameter, value, length);
    }

    @Override
    public void setBinaryStream(String parameter, InputStream value, long length) throws SQLException {
        delegate.setBinaryStream(parameter, value, length);
    }

    @Override
    public void setCharacterStream(String parameter, Reader value, long length) throws SQLException {
        delegate.setCharacterStream(parameter, value, length);
    }

    @Override
    public void setAsciiStream(String parameter, InputStream value) throws SQLException {
        delegate.setAsciiStream(parameter, value);
    }

    @Override
    public void setBinaryStream(String parameter, InputStream value) throws SQLException {
        delegate.setBinaryStream(parameter, value);
    }

    @Override
    public void setCharacterStream(String parameter, Reader value) throws SQLException {
        delegate.setCharacterStream(parameter, value);
    }

    @Override
    public void setNCharacterStream(String parameter, Reader value) throws SQLException {
        delegate.setNCharacterStream(parameter, value);
    }

    @Override
    public void setClob(String parameter, Reader value) throws SQLException {
        delegate.setClob(parameter, value);
    }

    @Override
    public void setBlob(String parameter, InputStream value) throws SQLException {
        delegate.setBlob(parameter, value);
    }

    @Override
    public void setNClob(String parameter, Reader value) throws SQLException {
        delegate.setNClob(parameter, value);
    }

    @Override
    public void setObject(String parameter, Object value, SQLType sqlType, int scale) throws SQLException {
        delegate.setObject(parameter, value, sqlType, scale);
    }

    @Override
    public void setObject(String parameter, Object value, SQLType sqlType) throws SQLException {
        delegate.setObject(parameter, value, sqlType);
    }

    @Override
    public void registerOutParameter(int parameter, SQLType sqlType) throws SQLException {
        delegate.registerOutParameter(parameter, sqlType);
    }

    @Override
    public void registerOutParameter(int parameter, SQLType sqlType, int scale) throws SQLException {
        delegate.registerOutParameter(parameter, sqlType, scale);
    }

    @Override
    public void registerOutParameter(int parameter, SQLType sqlType, String typeName) throws SQLException {
        delegate.registerOutParameter(parameter, sqlType, typeName);
    }

    @Override
    public void registerOutParameter(String parameter, SQLType sqlType) throws SQLException {
        delegate.registerOutParameter(parameter, sqlType);
    }

    @Override
    public void registerOutParameter(String parameter, SQLType sqlType, int scale) throws SQLException {
        delegate.registerOutParameter(parameter, sqlType, scale);
    }

    @Override
    public void registerOutParameter(String parameter, SQLType sqlType, String typeName) throws SQLException {
        delegate.registerOutParameter(parameter, sqlType, typeName);
    }

    @Override
    public <T> T getObject(int parameter, Class<T> type) throws SQLException {
        return delegate.getObject(parameter, type);
    }

    @Override
    public <T> T getObject(String parameter, Class<T> type) throws SQLException {
        return delegate.getObject(parameter, type);
    }
}
