<?xml version="1.0" encoding="UTF-8"?>
<analysisEngineDescription xmlns="http://uima.apache.org/resourceSpecifier">
  <frameworkImplementation>org.apache.uima.python</frameworkImplementation>
  <primitive>true</primitive>
  <annotatorImplementationName>cas_components.plagiarism.class_matcher.ClassMatcher</annotatorImplementationName>
  <analysisEngineMetaData>
    <name>ClassMatcher</name>
    <description>Marks the passages that the answer shares with other students' answers, to any question.

An index of word trigrams names the likeliest partners, and only those are compared with it. What the answer has
from a source is no evidence against a classmate.</description>
    <configurationParameters>
      <configurationParameter>
        <name>min_words</name>
        <description>How many different words the passages with one text must have together to be reported. The words of the question and of short targets do not count.</description>
        <type>Integer</type>
        <multiValued>false</multiValued>
        <mandatory>false</mandatory>
      </configurationParameter>
      <configurationParameter>
        <name>min_passage</name>
        <description>How many matching words a passage needs. Shorter ones occur by chance.</description>
        <type>Integer</type>
        <multiValued>false</multiValued>
        <mandatory>false</mandatory>
      </configurationParameter>
      <configurationParameter>
        <name>max_gap</name>
        <description>How many words in a row may be changed, added or dropped within a passage.</description>
        <type>Integer</type>
        <multiValued>false</multiValued>
        <mandatory>false</mandatory>
      </configurationParameter>
      <configurationParameter>
        <name>short_target</name>
        <description>A target with at most this many words is a right answer that anyone might give. A longer one is a source.</description>
        <type>Integer</type>
        <multiValued>false</multiValued>
        <mandatory>false</mandatory>
      </configurationParameter>
      <configurationParameter>
        <name>partners</name>
        <description>With how many of the most similar answers each one is compared.</description>
        <type>Integer</type>
        <multiValued>false</multiValued>
        <mandatory>false</mandatory>
      </configurationParameter>
    </configurationParameters>
    <configurationParameterSettings>
      <nameValuePair>
        <name>min_words</name>
        <value>
          <integer>15</integer>
        </value>
      </nameValuePair>
      <nameValuePair>
        <name>min_passage</name>
        <value>
          <integer>8</integer>
        </value>
      </nameValuePair>
      <nameValuePair>
        <name>max_gap</name>
        <value>
          <integer>4</integer>
        </value>
      </nameValuePair>
      <nameValuePair>
        <name>short_target</name>
        <value>
          <integer>40</integer>
        </value>
      </nameValuePair>
      <nameValuePair>
        <name>partners</name>
        <value>
          <integer>5</integer>
        </value>
      </nameValuePair>
    </configurationParameterSettings>
    <typeSystemDescription>
      <imports>
        <import name="cas_pipeline.typesystem.assessment"/>
        <import name="cas_pipeline.typesystem.style"/>
      </imports>
    </typeSystemDescription>
    <capabilities>
      <capability>
        <inputs/>
        <outputs>
          <type allAnnotatorFeatures="true">cas_pipeline.type.ClassPassage</type>
        </outputs>
        <inputSofas>
          <sofaName>question</sofaName>
          <sofaName>target</sofaName>
        </inputSofas>
      </capability>
    </capabilities>
  </analysisEngineMetaData>
</analysisEngineDescription>
