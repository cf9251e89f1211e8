import streamlit as st

st.title("Model comparison", anchor=False)
