# The compiled modules' versions of buffers.py. Nothing here exists at run time.
from cpython cimport array
from cpython.dict cimport PyDict_Next
from cpython.float cimport PyFloat_AS_DOUBLE, PyFloat_CheckExact
from cpython.long cimport PyLong_AsLongLongAndOverflow, PyLong_CheckExact
from cpython.object cimport Py_EQ, PyObject, PyObject_Hash, PyObject_RichCompareBool
from libc.math cimport INFINITY, NAN, fabs


cdef extern from *:
    """
    #if defined(__GNUC__) && CYTHON_COMPILING_IN_CPYTHON
    #define andor_prefetch(address) __builtin_prefetch(address)
    #define andor_table(d) ((char*) ((PyDictObject*) (d))->ma_keys)
    #else
    #define andor_prefetch(address)
    #define andor_table(d) ((char*) (d))
    #endif
    #if !CYTHON_COMPILING_IN_CPYTHON
    #define andor_is_short(n) 0
    #elif PY_VERSION_HEX >= 0x030C0000
    #define andor_is_short(n) PyUnstable_Long_IsCompact((PyLongObject*) (n))
    #else
    #define andor_is_short(n) (Py_ABS(Py_SIZE(n)) <= 1)
    #endif
    static PyObject* andor_blanks[128];
    """
    void _prefetch "andor_prefetch"(void* address) noexcept
    char* _table "andor_table"(PyObject* d) noexcept
    bint _is_dict "PyDict_CheckExact"(PyObject* d) noexcept
    PyObject* Py_NewRef(object value) noexcept
    bint _is_short "andor_is_short"(object whole) noexcept
    PyObject* _blanks "andor_blanks"[128]  # an empty array for each type code, quick to clone


cdef inline bint compiled() noexcept:
    return True


cdef inline void* _column(dict store, str name, unsigned char code, Py_ssize_t size) except? NULL:
    cdef array.array column = store.get(name)
    if column is None:
        if _blanks[code] == NULL:
            _blanks[code] = Py_NewRef(array.array(chr(code)))
        column = store[name] = array.clone(<array.array> _blanks[code], size, False)
    elif size != len(column):
        array.resize(column, size)
    return column.data.as_voidptr


cdef inline double* doubles(dict store, str name, Py_ssize_t size) except? NULL:
    return <double*> _column(store, name, b"d", size)


cdef inline int* ints(dict store, str name, Py_ssize_t size) except? NULL:
    return <int*> _column(store, name, b"i", size)


cdef inline unsigned short* shorts(dict store, str name, Py_ssize_t size) except? NULL:
    return <unsigned short*> _column(store, name, b"H", size)


cdef inline unsigned char* octets(dict store, str name, Py_ssize_t size) except? NULL:
    return <unsigned char*> _column(store, name, b"B", size)


cdef inline double plain(object value) noexcept:
    cdef int overflow = 0
    cdef long long whole
    if PyFloat_CheckExact(value):
        return PyFloat_AS_DOUBLE(value) if PyFloat_AS_DOUBLE(value) > -INFINITY else NAN
    if PyLong_CheckExact(value):
        if _is_short(value):
            return <long> value
        whole = PyLong_AsLongLongAndOverflow(value, &overflow)
        if not overflow and -4503599627370496LL < whole < 4503599627370496LL:
            return <double> whole
    return NAN


cdef inline object typed(double value, bint is_float):
    if is_float or not fabs(value) <= 9007199254740992.0 or value != <long long> value:
        return value
    return <long long> value


cdef inline int scrambled_hash(object value) except -1:
    return <int> ((<unsigned long long> PyObject_Hash(value) * 0x9E3779B97F4A7C15ULL) >> 33)


cdef inline bint same(object a, object b) except -1:
    return PyObject_RichCompareBool(a, b, Py_EQ)


cdef inline void prefetch_links(int* children, double* weights, int link) noexcept:
    _prefetch(children + link)
    _prefetch(weights + link)


cdef inline void prefetch_entries(object table, Py_ssize_t position, int many, int depth) noexcept:
    cdef PyObject* key
    cdef PyObject* value
    while many and PyDict_Next(table, &position, &key, &value):
        many -= 1
        if depth == 0:
            _prefetch(key)
            _prefetch(value)
        elif not _is_dict(value):
            pass
        elif depth == 1:
            _prefetch(_table(value))
            _prefetch(_table(value) + 64)
        else:
            prefetch_entries(<object> value, 0, 16, depth - 2)
